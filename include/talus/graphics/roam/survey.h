/* What the camera makes of whole boards. Bounds for a board settle nearly all of its diamonds, so
 * that few are left for the rule to look at one by one. */
#ifndef TALUS_GRAPHICS_ROAM_SURVEY_H
#define TALUS_GRAPHICS_ROAM_SURVEY_H

#include "talus/graphics/roam/lasting.h"

/* Priorities between which a diamond is a candidate for trading under a full budget. */
typedef struct talus_band {
    float low, high;
} talus_band;

/* Some boards of one level of diamonds: from 1 to TALUS_BATCH. */
typedef struct talus_board_run {
    int level;
    const talus_board_id *ids;
    int count;
} talus_board_run;

/* The boards of a level from the `first` on, or as many as a run can hold. */
static inline talus_board_run talus_board_run_from(const talus_boards *boards, int level,
                                                   size_t first)
{
    const talus_id_list *const list = &boards->tiers[level].boards;
    const size_t left = list->count - first;
    return (talus_board_run){level, list->ids + first,
                             left < TALUS_BATCH ? (int)left : TALUS_BATCH};
}

/* Shows the diamonds that the rule finds visible, and hides the others. */
bool talus_survey_sight(talus_lasting *mesh, const talus_rule *rule, talus_board_run run,
                        talus_error *error);

/* Adds to `doubts` every diamond that may be wrong or within the band, after talus_survey_sight. It
 * leaves out split ones that are wanted and above the band, and whole ones that are not wanted or
 * are below it. */
bool talus_survey_doubts(talus_boards *boards, const talus_rule *rule, talus_band band,
                         talus_board_run run, talus_id_list *doubts, talus_error *error);

#endif
