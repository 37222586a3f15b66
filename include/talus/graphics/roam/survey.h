/* What the camera makes of whole boards. Bounds for a board settle nearly all of its diamonds, so
 * that few are left for the rule to look at one by one. */
#ifndef TALUS_GRAPHICS_ROAM_SURVEY_H
#define TALUS_GRAPHICS_ROAM_SURVEY_H

#include "talus/graphics/roam/lasting.h"

/* Priorities between which a diamond is a candidate for trading under a full budget. */
typedef struct talus_band {
    float low, high;
} talus_band;

/* Boards of one level of diamonds that share a shelf. */
typedef struct talus_stretch {
    int level;
    talus_shelf *shelf;
    talus_mask places;
    size_t end; /* the place in the tier after the last of them */
} talus_stretch;

/* From the `first` of a tier's boards to the end of its shelf, or of the tier. */
static inline talus_stretch talus_stretch_from(const talus_boards *boards, int level, size_t first)
{
    const talus_tier *const tier = &boards->tiers[level];
    const size_t shelf = first / TALUS_SHELF, shelf_end = (shelf + 1) * TALUS_SHELF;
    const size_t end = tier->count < shelf_end ? tier->count : shelf_end;
    for (size_t at = 0; end < tier->count && at < sizeof(talus_shelf); at += 64)
        __builtin_prefetch((const char *)&tier->shelves[shelf + 1] + at);
    const talus_mask places = UINT64_MAX << first % TALUS_SHELF & UINT64_MAX >> (shelf_end - end);
    return (talus_stretch){level, &tier->shelves[shelf], places, end};
}

/* Shows the diamonds that the rule finds visible, and hides the others. */
bool talus_survey_sight(talus_lasting *mesh, const talus_rule *rule, talus_stretch stretch,
                        talus_error *error);

/* A board on which some diamond may be wrong, or within the band. */
typedef struct talus_finding {
    talus_board_id board;
    talus_mask surely;  /* wanted, and above the band */
    talus_mask perhaps; /* all but those that are surely unwanted or below the band */
} talus_finding;

/* Goes after talus_survey_sight. Returns the number of findings. */
int talus_survey_errors(const talus_boards *boards, const talus_rule *rule, talus_band band,
                        talus_stretch stretch, talus_finding findings[TALUS_SHELF]);

#endif
