/* From a file's coordinates to cells in metres. */
#ifndef TALUS_TERRAIN_IO_UNITS_H
#define TALUS_TERRAIN_IO_UNITS_H

#include "math/points.h"
#include "terrain/io/reading.h"

bool talus_could_be_degrees(talus_box bounds);

/* Whether coordinates that come with no unit are best taken as degrees. */
bool talus_look_like_degrees(talus_box bounds, double area_a_point);

/* For a file with no coordinate system: settles on degrees or metres, and says which. `labelled` is
 * what the file hints at, if anything. Fails if `units=` asks for the impossible. */
bool talus_units_decide(const talus_reading *reading, talus_box bounds, double area_a_point,
                        talus_units labelled, talus_units *units);

/* The metres in one unit of x and of y, at `y`. */
talus_vec2 talus_units_metres(talus_units units, double y);

/* Gives the reading's terrain its frame, and the cell sizes that follow from it. */
void talus_reading_set_transform(talus_reading *reading, talus_affine frame,
                                 talus_vec2 metres_a_unit);

#endif
