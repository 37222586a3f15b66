/* The kernel's source. Include lanes_plain.inc or lanes_avx2.inc first: they define the vector
 * types and operations in which it is written.
 *
 * The files in this folder are fragments, not headers. Each needs the lanes, the headers below, and
 * the fragments that are named beside it. */
#include "graphics/voxel/kernel.h"
#include "math/vector.h"
#include "talus/shading.h"
#include "terrain/terrain.h"

/* Branches in the inner loops. Where one is a constant, inlining removes it. */
typedef struct variant {
    bool filter;   /* blend heights and colours */
    bool depths;   /* write the depth image */
    bool remapped; /* wrap, or follow a tile map */
    bool holes;    /* march with holes.inc */
    bool water;    /* raise the ground to the water */
    bool windows;  /* a pixel may take its colour from a window */
} variant;

/* clang-format off */
#include "graphics/voxel/kernel/map.inc"
#include "graphics/voxel/kernel/colour.inc"
#include "graphics/voxel/kernel/span.inc"
#include "graphics/voxel/kernel/texture.inc"       /* map, colour, span */
#include "graphics/voxel/kernel/sky.inc"           /* map, colour, span */
#include "graphics/voxel/kernel/coarse_layers.inc" /* texture */
#include "graphics/voxel/kernel/fine_layers.inc"   /* coarse_layers */
#include "graphics/voxel/kernel/water.inc"         /* fine_layers */
#include "graphics/voxel/kernel/ground.inc"        /* water */
#include "graphics/voxel/kernel/projection.inc"    /* map */
#include "graphics/voxel/kernel/prefetch.inc"      /* map */
#include "graphics/voxel/kernel/steps.inc"         /* map, projection */
#include "graphics/voxel/kernel/run_starts.inc"    /* colour, steps */
#include "graphics/voxel/kernel/march.inc"         /* prefetch, run_starts */
#include "graphics/voxel/kernel/holes.inc"         /* march */
#include "graphics/voxel/kernel/column_buffer.inc" /* march, holes */
#include "graphics/voxel/kernel/shade.inc"         /* texture, sky, ground, column_buffer */
#include "graphics/voxel/kernel/windows.inc"       /* shade */
#include "graphics/voxel/kernel/scanlines.inc"     /* shade, windows */
#include "graphics/voxel/kernel/sky_band.inc"      /* sky, scanlines */
/* clang-format on */

KERNEL void draw_variant(const talus_sector_job *job, variant mode)
{
    const int first_sky_scanline = fill_column_buffer(job, mode);
    shade_sector(job, first_sky_scanline, mode);
}

KERNEL_NOINLINE void draw_filtered(const talus_sector_job *job)
{
    draw_variant(job, (variant){true, job->frame->depths != NULL, is_remapped(job->frame), false,
                                false, false});
}

KERNEL_NOINLINE void draw_unfiltered(const talus_sector_job *job)
{
    draw_variant(job, (variant){false, job->frame->depths != NULL, is_remapped(job->frame), false,
                                false, false});
}

/* These do so little for each step that even well-predicted branches would slow them. */
KERNEL_NOINLINE void draw_filtered_without_options(const talus_sector_job *job)
{
    draw_variant(job, (variant){.filter = true});
}

KERNEL_NOINLINE void draw_unfiltered_without_options(const talus_sector_job *job)
{
    draw_variant(job, (variant){0});
}

/* Apart from the others, so that a terrain with none of these pays nothing for them. */
KERNEL_NOINLINE void draw_with_holes_water_or_windows(const talus_sector_job *job)
{
    const talus_frame *const frame = job->frame;
    const bool depths = frame->depths != NULL, holes = frame->has_holes;
    const bool water = frame->voxels->surface->water;
    if (frame->settings.no_filter)
        draw_variant(job, (variant){false, depths, is_remapped(frame), holes, water, false});
    else
        draw_variant(job, (variant){true, depths, is_remapped(frame), holes, water, true});
}

static inline void draw_sector(const talus_sector_job *job)
{
    const talus_frame *const frame = job->frame;
    const bool filter = !frame->settings.no_filter;
    if (job->fan->only_sky)
        draw_sky_band(job);
    else if (frame->has_holes || frame->voxels->surface->water || frame->window_count > 0)
        draw_with_holes_water_or_windows(job);
    else if (frame->depths || frame->settings.wrap || frame->settings.tilemap)
        (filter ? draw_filtered : draw_unfiltered)(job);
    else
        (filter ? draw_filtered_without_options : draw_unfiltered_without_options)(job);
}
