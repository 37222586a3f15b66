/* Frustum flags, a board at a time. Only where a side of the frustum cuts through a board are its
 * diamonds tested. */
#ifndef TALUS_GRAPHICS_ROAM_SIGHT_H
#define TALUS_GRAPHICS_ROAM_SIGHT_H

#include "graphics/roam/lasting.h"
#include "graphics/roam/survey.h"

/* Shows the diamonds that the rule finds visible, and hides the others. */
bool talus_sight(talus_lasting *mesh, const talus_rule *rule, talus_stretch stretch,
                 talus_error *error);

#endif
