#include "terrain/tin/stages.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "util/error.h"

#include <stdatomic.h>

typedef struct stage_loop {
    talus_tin_stage stage;
    int count;
    talus_tin_step *step;
    void *context;
    atomic_bool *failed;
    talus_error *error; /* written by the first thread to fail */
} stage_loop;

talus_tin_stage talus_tin_stage_take(talus_tin_stage *stage, double share)
{
    talus_tin_stage first = *stage;
    first.to = stage->from = talus_min(stage->from + share * (stage->to - stage->from), stage->to);
    return first;
}

/* Thread 0 is the one that started the loop. It reports between its steps, so that the others never
 * wait for a report. */
static void run_step(const void *context, talus_chunk chunk)
{
    const stage_loop *const loop = context;
    if (*loop->failed)
        return;
    talus_tin_stage rest = loop->stage;
    const double fraction = talus_tin_stage_take(&rest, (double)chunk.begin / loop->count).to;
    talus_error error;
    if ((chunk.thread != 0 || talus_progress_report(rest.progress, fraction, &error)) &&
        loop->step(loop->context, chunk.begin, chunk.thread, &error))
        return;
    if (!atomic_exchange(loop->failed, true) && loop->error)
        *loop->error = error;
}

bool talus_tin_stage_run(talus_tin_stage stage, int count, talus_tin_step *step, void *context,
                         talus_error *error)
{
    atomic_bool failed = false;
    const stage_loop loop = {stage, count, step, context, &failed, error};
    talus_parallel_for(stage.compute, 0, count, 1, run_step, &loop);
    return !failed && talus_progress_report(stage.progress, stage.to, error);
}
