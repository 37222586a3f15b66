/* What the kernel reads: mipmaps of the heights and the lit colours, and the lit tiles.
 *
 * Invariant: after a sync they are, bit for bit, what packing the surface afresh would give. */
#ifndef TALUS_GRAPHICS_VOXEL_VOXELS_H
#define TALUS_GRAPHICS_VOXEL_VOXELS_H

#include "graphics/voxel/lit_colours.h"
#include "graphics/voxel/lit_tiles.h"
#include "graphics/voxel/mipmap.h"
#include "talus/voxel.h"

typedef struct talus_voxel_window {
    uint64_t id; /* as in talus_window */
    talus_voxels *voxels;
    talus_vec2 centre;
} talus_voxel_window;

struct talus_voxels {
    const talus_surface *surface;
    talus_look look;
    talus_compute compute;
    uint64_t packed_revision; /* of the surface */

    talus_height_view finest_heights; /* the whole terrain, which is level 0 */
    talus_mipmap heights;             /* floats, from level 1 up */
    talus_mipmap colours;             /* see lit_colours.h for their alpha */
    talus_spacing_log2 colour_spacing_log2;
    talus_lit_tiles tiles;

    talus_voxel_window windows[TALUS_MAX_WINDOWS]; /* the finest first */
    int window_count;

    /* The lighting given to talus_voxels_create_lit, to know it again at the first sync. */
    struct {
        uintptr_t light; /* the address of its light map; 0: none is awaited */
        talus_sun sun;
    } awaited;
};

/* It does not read the windows' surfaces, which may have gone. */
void talus_voxels_drop_windows(talus_voxels *voxels);

#endif
