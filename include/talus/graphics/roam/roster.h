/* The roster: a lasting mesh's list of drawn triangles, in which each keeps its slot. */
#ifndef TALUS_GRAPHICS_ROAM_ROSTER_H
#define TALUS_GRAPHICS_ROAM_ROSTER_H

#include "talus/graphics/roam/board.h"
#include "talus/util/id_list.h"

typedef struct talus_roster {
    talus_triangle *drawn;
    talus_id_list owners;  /* the half in each slot of `drawn` */
    talus_id_list touched; /* halves that may have come or gone since the last patch */
    talus_id_list changed; /* the slots that it wrote */
    bool all_changed;      /* whatever `changed` says */
    size_t scattered;      /* slots patched since the list was last in order */
} talus_roster;

/* Makes room for so many triangles, in a roster that is all zeros. */
bool talus_roster_open(talus_roster *roster, size_t room, talus_error *error);
void talus_roster_release(talus_roster *roster);

/* Catches up with the touched halves. The mesh has no more than `most` triangles. */
bool talus_roster_patch(talus_roster *roster, const talus_boards *boards, size_t most,
                        talus_error *error);

/* Patching scatters neighbours through the list. Once much of it has been patched, this lists all
 * again in order. It goes after a patch, and before anyone reads the list. */
void talus_roster_tidy(talus_roster *roster, const talus_boards *boards);

/* Writes the mesh's triangles that are not drawn. */
void talus_roster_culled(const talus_boards *boards, talus_triangle *culled);

/* Notes a half as touched if its lane is among `lanes`, with no branch. There must be room. */
static TALUS_INLINE void talus_roster_touch_if(talus_roster *roster, talus_half_id id,
                                               talus_mask lanes)
{
    roster->touched.ids[roster->touched.count] = id;
    roster->touched.count += lanes >> talus_lane_of(id / 2) & 1;
}

#endif
