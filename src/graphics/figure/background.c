/* The outline is smoothed as in morphological antialiasing (Reshetov, 2009), but only outwards: no
 * pixel of the ground changes, so nothing shows through where it meets the sides. */
#include "talus/figure.h"

#include "graphics/figure/blend.h"
#include "platform/parallel.h"

enum { LONGEST_RUN = 32 };

typedef struct fill_job {
    talus_image picture;
    const float *depths;
    talus_rgba background;
} fill_job;

typedef struct pixel {
    int x, y;
} pixel;

static size_t index_of(const fill_job *job, int x, int y)
{
    return (size_t)talus_clampi(y, 0, job->picture.height - 1) * (size_t)job->picture.width +
           (size_t)talus_clampi(x, 0, job->picture.width - 1);
}

static bool is_ground(const fill_job *job, int x, int y)
{
    return job->depths[index_of(job, x, y)] < INFINITY;
}

/* One end of a run of background pixels that have the ground on the same side. */
typedef struct run_end {
    int distance; /* to the run's last pixel */
    bool rises;   /* the ground steps into the run's line there, rather than away from it */
} run_end;

static run_end follow_run(const fill_job *job, pixel at, pixel along, pixel to_ground)
{
    for (int distance = 0; distance < LONGEST_RUN; distance++) {
        at = (pixel){at.x + along.x, at.y + along.y};
        const bool rises = is_ground(job, at.x, at.y);
        if (rises || !is_ground(job, at.x + to_ground.x, at.y + to_ground.y))
            return (run_end){distance, rises};
    }
    return (run_end){LONGEST_RUN, false};
}

/* The coverage falls evenly along the run, from each end at which the ground rises. */
static float coverage_beside(const fill_job *job, pixel at, pixel to_ground)
{
    const run_end a = follow_run(job, at, (pixel){to_ground.y, to_ground.x}, to_ground);
    const run_end b = follow_run(job, at, (pixel){-to_ground.y, -to_ground.x}, to_ground);
    const float length = (float)(a.distance + b.distance + 1);
    return talus_maxf(a.rises ? 1 - ((float)a.distance + 0.5F) / length : 0,
                      b.rises ? 1 - ((float)b.distance + 0.5F) / length : 0);
}

static talus_rgba background_at(const fill_job *job, pixel at)
{
    static const pixel NEIGHBOURS[] = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}};
    talus_rgba colour = job->background;
    float most = 0;
    for (int k = 0; k < 4; k++) {
        const int x = at.x + NEIGHBOURS[k].x, y = at.y + NEIGHBOURS[k].y;
        const float coverage = is_ground(job, x, y) ? coverage_beside(job, at, NEIGHBOURS[k]) : 0;
        if (coverage > most)
            colour =
                talus_blend(job->background, job->picture.pixels[index_of(job, x, y)], coverage);
        most = talus_maxf(most, coverage);
    }
    return colour;
}

static void fill_rows(const void *context, talus_chunk rows)
{
    const fill_job job = *(const fill_job *)context;
    for (int y = rows.begin; y < rows.end; y++)
        for (int x = 0; x < job.picture.width; x++)
            if (!is_ground(&job, x, y))
                job.picture.pixels[index_of(&job, x, y)] = background_at(&job, (pixel){x, y});
}

void talus_background_fill(talus_image *picture, const float *depths, talus_rgba background,
                           const talus_compute *compute)
{
    if (picture && picture->pixels && depths)
        talus_parallel_for(compute ? *compute : (talus_compute){0}, 0, picture->height,
                           talus_rows_a_chunk(picture->width), fill_rows,
                           &(fill_job){*picture, depths, background});
}
