/* Finds the diamonds that may need a split or a merge, without working out their priorities. Across
 * a board the depth is nearly a plane, so a threshold in pixels is a sloping bar on the errors. */
#ifndef TALUS_GRAPHICS_ROAM_SIEVE_H
#define TALUS_GRAPHICS_ROAM_SIEVE_H

#include "graphics/roam/survey.h"

/* Priorities between which a diamond is a candidate for trading under a full budget. */
typedef struct talus_band {
    float low, high;
} talus_band;

/* A board on which some diamond may be wrong, or within the band. */
typedef struct talus_finding {
    talus_board_id board;
    talus_mask surely;  /* wanted, and above the band */
    talus_mask perhaps; /* all but those that are surely unwanted or below the band */
} talus_finding;

/* Goes after talus_sight. Returns the number of findings. */
int talus_sieve(const talus_boards *boards, const talus_rule *rule, talus_band band,
                talus_stretch stretch, talus_finding findings[TALUS_SHELF]);

#endif
