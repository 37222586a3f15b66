/* A lasting mesh's list of drawn triangles, in which each keeps its slot. */
#ifndef TALUS_GRAPHICS_ROAM_DRAW_LIST_H
#define TALUS_GRAPHICS_ROAM_DRAW_LIST_H

#include "graphics/roam/board.h"
#include "util/id_list.h"

typedef struct talus_draw_list {
    talus_triangle *drawn;
    talus_id_list owners;  /* the half in each slot of `drawn` */
    talus_id_list touched; /* halves that may have come or gone since the last patch */
    talus_id_list changed; /* the slots that it wrote */
    bool all_changed;      /* whatever `changed` says */
    size_t scattered;      /* slots patched since the list was last in order */
} talus_draw_list;

/* Makes room for so many triangles, in a list that is all zeros. */
bool talus_draw_list_open(talus_draw_list *list, size_t room, talus_error *error);
void talus_draw_list_release(talus_draw_list *list);

/* Catches up with the touched halves. */
bool talus_draw_list_patch(talus_draw_list *list, const talus_boards *boards, talus_error *error);

/* Patching scatters neighbours through the list. Once much of it has been patched, this lists all
 * again in order. It goes after a patch, and before anyone reads the list. */
bool talus_draw_list_tidy(talus_draw_list *list, const talus_boards *boards);

/* Writes the mesh's triangles that are not drawn. */
void talus_draw_list_culled(const talus_boards *boards, talus_triangle *culled);

/* The same for one board. Returns how many it wrote: at most two for each diamond. */
size_t talus_board_culled(const talus_boards *boards, talus_board_id id, talus_triangle *culled);

/* Notes a half as touched if its lane is among `lanes`, with no branch. There must be room. */
static TALUS_INLINE void talus_draw_list_touch_if(talus_draw_list *list, talus_half_id id,
                                                  talus_mask lanes)
{
    list->touched.ids[list->touched.count] = id;
    list->touched.count += lanes >> talus_lane_of(id / 2) & 1;
}

#endif
