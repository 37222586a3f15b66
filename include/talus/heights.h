/* Reading heights in place, whatever holds them. */
#ifndef TALUS_HEIGHTS_H
#define TALUS_HEIGHTS_H

#include "talus/base.h"

/* A rectangle of samples, to be read where they lie in memory. */
typedef struct talus_height_view {
    talus_region region;  /* the samples that it holds */
    size_t stride;        /* from a sample to the one south of it */
    const float *samples; /* heights, from the region's north-west corner on; all finite */
    /* Bit i % 8 of byte i / 8 is set if samples[i] had no data and was filled in. NULL if none. */
    const uint8_t *voids;
} talus_height_view;

/* Where a sample of the view's region is in `samples`. */
static inline size_t talus_height_index(const talus_height_view *view, int column, int row)
{
    return (size_t)(row - view->region.row) * view->stride + (size_t)(column - view->region.column);
}

static inline float talus_height_at(const talus_height_view *view, int column, int row)
{
    return view->samples[talus_height_index(view, column, row)];
}

/* The heights from that sample eastwards, to the region's edge. */
static inline const float *talus_heights_from(const talus_height_view *view, int column, int row)
{
    return view->samples + talus_height_index(view, column, row);
}

static inline bool talus_height_is_void(const talus_height_view *view, int column, int row)
{
    const size_t index = talus_height_index(view, column, row);
    return view->voids && (view->voids[index / 8] >> (index % 8) & 1);
}

/* The lowest and highest of some heights. */
typedef struct talus_range {
    float low, high;
} talus_range;

#endif
