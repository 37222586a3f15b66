/* From a file's coordinates to cells in metres. */
#ifndef TALUS_TERRAIN_IO_UNITS_H
#define TALUS_TERRAIN_IO_UNITS_H

#include "math/points.h"
#include "terrain/io/loader.h"

/* The metres in the unit of length that free text such as "Elev_ft" or "US survey foot" names, or 0
 * if it names none. */
double talus_metres_in(const char *text, size_t length);

/* The length of the word at `text`. A word ends at anything but a letter, and before a capital that
 * follows a small letter. */
size_t talus_word_length(const char *text, const char *end);

bool talus_could_be_degrees(talus_box bounds);

/* Whether coordinates that come with no unit are best taken as degrees. */
bool talus_look_like_degrees(talus_box bounds, double area_per_point);

/* For a file with no CRS: chooses degrees or metres, and says which. `labelled` is
 * what the file hints at, if anything. Fails if `units=` asks for the impossible. */
bool talus_units_decide(const talus_loader *loader, talus_box bounds, double area_per_point,
                        talus_units labelled, talus_units *units);

/* The metres in one unit of x and of y, at `y`. */
talus_vec2 talus_units_metres(talus_units units, double y);

/* The metres on the ground in one of Web Mercator's, at its `y`. It says that it has done so. */
talus_vec2 talus_web_mercator_scale(const talus_loader *loader, double y);

/* For a file that says whether it is in degrees: fails if `units=` says otherwise. */
bool talus_loader_check_units(const talus_loader *loader, bool in_degrees);

/* Gives the loader's terrain its transform, and the cell sizes that follow from it. */
void talus_loader_set_transform(talus_loader *loader, talus_affine transform,
                                talus_vec2 metres_per_unit);

/* Likewise for a grid with no CRS, whose units it decides. */
bool talus_loader_place_without_crs(talus_loader *loader, talus_affine transform,
                                    talus_units labelled);

#endif
