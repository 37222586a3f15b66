/* The mesher's parallel loops, which report progress, and stop when one step fails. */
#ifndef TALUS_TERRAIN_TIN_STAGES_H
#define TALUS_TERRAIN_TIN_STAGES_H

#include "talus/base.h"

/* A part of the whole job: its threads, and the range of progress that it reports. */
typedef struct talus_tin_stage {
    talus_compute compute;
    talus_progress progress;
    double from, to;
} talus_tin_stage;

typedef bool talus_tin_step(void *context, int index, int thread, talus_error *error);

/* Takes the first `share` of what is left of the stage, as a stage of its own. */
talus_tin_stage talus_tin_stage_take(talus_tin_stage *stage, double share);

/* Calls `step` for each index below `count`, in any order. */
bool talus_tin_stage_run(talus_tin_stage stage, int count, talus_tin_step *step, void *context,
                         talus_error *error);

#endif
