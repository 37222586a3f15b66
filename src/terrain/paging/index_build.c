/* The index is built three levels at a time. Each thread takes a block of a base level, 8 tiles
 * high, and measures the three levels above it, the last of which is whole tiles again. */
#include "terrain/paging/index_build.h"

#include "platform/parallel.h"
#include "terrain/paging/squares.h"
#include "util/error.h"
#include "util/job.h"

enum {
    BLOCK_SQUARES = TALUS_TILE_SQUARES << TALUS_BASE_STEP,
    BLOCK_SAMPLES = BLOCK_SQUARES << (TALUS_FIRST_INDEXED + 1),
    BLOCK_BYTES = 12 << 20, /* that a thread needs for a square block */
    POLL_MS = 2
};

typedef struct outcome {
    atomic_bool failed;
    bool unwritable;
    talus_error error; /* the first */
} outcome;

typedef struct build {
    talus_levels *levels;
    uint64_t memory;
    outcome *outcome;
    int base, block_width, blocks_across;
} build;

/* The index does not have the first base until it has been written. */
static bool read_base(const build *job, talus_region area, talus_patch *base, talus_error *error)
{
    return job->base == TALUS_FIRST_INDEXED
               ? talus_levels_measure(job->levels, job->base, area, base, error)
               : talus_levels_read(job->levels, job->base, area, TALUS_WITH_SQUARES, base, error);
}

static void build_block(const void *context, talus_chunk chunk)
{
    const build *const job = context;
    const talus_index *const index = &job->levels->index;
    if (atomic_load(&job->outcome->failed))
        return;
    const talus_region area = {chunk.begin % job->blocks_across * job->block_width,
                               chunk.begin / job->blocks_across * BLOCK_SQUARES, job->block_width,
                               BLOCK_SQUARES};
    talus_patch made[TALUS_BASE_STEP + 1] = {0};
    talus_error error;
    bool measured = read_base(job, area, &made[0], &error), written = true;
    for (int k = 0; measured && written && k <= TALUS_BASE_STEP && job->base + k < index->levels;
         k++) {
        measured = k == 0 || talus_measure_next(&made[0], &made[k - 1], &made[k], &error);
        if (measured && job->base + k >= index->first &&
            (k > 0 || job->base == TALUS_FIRST_INDEXED))
            written = talus_index_write(index, &made[k], &error);
    }
    for (int k = 0; k <= TALUS_BASE_STEP; k++)
        talus_patch_release(&made[k]);
    if (!(measured && written) && !atomic_exchange(&job->outcome->failed, true)) {
        job->outcome->error = error;
        job->outcome->unwritable = !written;
        atomic_store(&job->levels->source.stopping, true);
    }
}

/* Blocks are as wide as the source's own if there is room, as a file of compressed rows would
 * otherwise be unpacked many times. */
static void build_all(void *user)
{
    build *const job = user;
    const talus_levels *const levels = job->levels;
    const int room = (int)talus_clamp((double)job->memory / BLOCK_BYTES, 1, 1024);
    for (job->base = TALUS_FIRST_INDEXED; job->base < levels->index.levels;
         job->base += TALUS_BASE_STEP) {
        if (job->base + TALUS_BASE_STEP < levels->index.first)
            continue;
        const int wanted =
            job->base == TALUS_FIRST_INDEXED ? levels->source.source.block_width - 2 : 0;
        const int span = talus_clampi(wanted / BLOCK_SAMPLES + 1, 1, room);
        const talus_region area = talus_level_area(levels->index.last, job->base);
        job->block_width = span * BLOCK_SQUARES;
        job->blocks_across = (area.width - 1) / job->block_width + 1;
        talus_compute compute = levels->compute;
        compute.threads = talus_mini(talus_thread_count(compute), room / span);
        talus_parallel_for(compute, 0, job->blocks_across * ((area.height - 1) / BLOCK_SQUARES + 1),
                           1, build_block, job);
    }
}

/* The work is on another thread, so that this one can report however long a read takes. */
bool talus_index_build(talus_levels *levels, uint64_t memory, talus_progress progress,
                       bool *unwritable, talus_error *error)
{
    talus_filled_source *const source = &levels->source;
    outcome result = {0};
    build job = {levels, memory, .outcome = &result};
    atomic_store(&source->samples_read, 0);
    *unwritable = false;
    bool wanted = talus_progress_report(progress, 0, error);
    talus_job *const work = wanted ? talus_job_start(build_all, &job, error) : NULL;
    if (!work)
        return false;
    const double samples = (source->last.column + 1.0) * (source->last.row + 1.0);
    while (wanted && !talus_job_is_done(work)) {
        talus_sleep_ms(POLL_MS);
        wanted = talus_progress_report(
            progress, talus_min((double)atomic_load(&source->samples_read) / samples, 1), error);
    }
    atomic_store(&source->stopping, true);
    talus_job_join(work);
    atomic_store(&source->stopping, false);
    if (!wanted || !atomic_load(&result.failed))
        return wanted;
    *unwritable = result.unwritable;
    return talus_fail(error, result.error.code, "%s", result.error.message);
}
