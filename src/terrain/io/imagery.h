/* Images that are draped, and then read again by parts at their own resolution. */
#ifndef TALUS_TERRAIN_IO_IMAGERY_H
#define TALUS_TERRAIN_IO_IMAGERY_H

#include "talus/clipmap.h"
#include "terrain/io/tiles.h"

/* What draping has found out. All zeros for an image that was decoded whole. */
typedef struct talus_image_survey {
    talus_vec2 size;     /* the pixels across the whole terrain, at the finest image's detail */
    talus_range stretch; /* of all the images' values */
    bool by_coordinates; /* else the one image reaches from edge to edge */
} talus_image_survey;

/* Leaves `source` as it is if the drape has all the detail that there is. Else it takes over the
 * tiles, and the drape may be reduced. */
bool talus_imagery_open(talus_image_source *source, talus_drape *drape, talus_tiles *tiles,
                        const talus_image_survey *survey, const talus_drape_desc *desc,
                        talus_error *error);

static inline bool talus_box_overlaps(talus_box a, talus_box b)
{
    return a.west < b.east && b.west < a.east && a.south < b.north && b.south < a.north;
}

#endif
