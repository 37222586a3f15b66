/* The voxels of a clipmap's windows, which are packed as they come and freed as they go. */
#include "graphics/voxel/voxels.h"

#include "util/error.h"

#include <string.h>

/* Takes a window's voxels out of those that are kept, if they are there. */
static talus_voxels *take_packed(talus_voxels *voxels, const talus_window *window)
{
    for (talus_voxel_window *kept = voxels->windows; kept < voxels->windows + voxels->window_count;
         kept++)
        if (kept->voxels && kept->id == window->id && kept->voxels->surface == window->surface) {
            talus_voxels *const packed = kept->voxels;
            kept->voxels = NULL;
            return packed;
        }
    return NULL;
}

void talus_voxels_move_windows(talus_voxels *to, talus_voxels *from)
{
    if (!to || !from || to == from || to->surface != from->surface)
        return;
    talus_voxels_drop_windows(to);
    memcpy(to->windows, from->windows, sizeof to->windows);
    to->window_count = from->window_count;
    from->window_count = 0;
}

bool talus_voxels_sync_windows(talus_voxels *voxels, const talus_clipmap *clipmap,
                               talus_error *error)
{
    if (!talus_given(voxels, error))
        return false;
    const talus_clipmap_info info = talus_clipmap_describe(clipmap);
    if (clipmap && info.windows[info.count - 1].surface != voxels->surface)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the clipmap was made for another surface");
    const int count = clipmap ? info.count - 1 : 0;
    talus_voxels *packed[TALUS_MAX_WINDOWS];
    for (int i = 0; i < count; i++)
        packed[i] = take_packed(voxels, &info.windows[i]);
    talus_voxels_drop_windows(voxels); /* first, so that the new ones can have their memory */

    const talus_voxels_desc desc = {voxels->look, voxels->compute};
    bool complete = true;
    for (int i = 0; i < count; i++) {
        const talus_window *const window = &info.windows[i];
        if (!packed[i])
            packed[i] = talus_voxels_create(window->surface, &desc, error);
        if (packed[i] && talus_voxels_sync(packed[i], voxels->look, error)) {
            voxels->windows[voxels->window_count++] =
                (talus_voxel_window){window->id, packed[i], window->centre};
        } else {
            talus_voxels_destroy(packed[i]);
            complete = false;
        }
    }
    return complete;
}

uint64_t talus_voxels_window_bytes(const talus_voxels *voxels)
{
    uint64_t bytes = 0;
    for (int i = 0; voxels && i < voxels->window_count; i++)
        bytes += sizeof(talus_voxels) + talus_mipmap_bytes(&voxels->windows[i].voxels->heights) +
                 talus_mipmap_bytes(&voxels->windows[i].voxels->colours);
    return bytes;
}
