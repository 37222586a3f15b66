/* To meet a budget, the terrain is meshed at a tolerance that gives somewhat too many triangles.
 * The tolerance then rises in shrinking steps, and decimation stops as soon as the mesh fits. */
#include "terrain/tin/budget.h"

#include "terrain/tin/blocks.h"
#include "terrain/tin/decimate.h"
#include "util/error.h"

/* At the peak, for each triangle that refinement makes and for each tile. */
static const double BYTES_A_TRIANGLE = 80, BYTES_A_TILE = 1000;
/* What refinement should make for each triangle of the budget. Decimation about halves it. */
static const double OVERSHOOT = 2.2;
/* On real ground, the number of triangles falls about as the tolerance to the power of this. */
static const double FALL = 1.4;

/* Decimation takes the first vertices that it can, so longer steps would cost accuracy. */
static const double LEAST_STEP = 1.01, MOST_STEP = 1.1;

typedef struct mesher {
    talus_triangulation *mesh;
    const talus_tin_domain *domain;
    talus_tin_criteria criteria;
    size_t budget;
    double negligible;     /* a tolerance up to this is as good as none */
    talus_tin_stage stage; /* what is left of it */
    talus_error *error;
} mesher;

static double relief(const mesher *m)
{
    return (double)m->domain->terrain->max - m->domain->terrain->min;
}

static bool estimate(mesher *m, double tolerance, double *triangles)
{
    return talus_tin_estimate(m->domain, (talus_tin_criteria){tolerance, m->criteria.max_aspect},
                              talus_tin_stage_take(&m->stage, 0.01), triangles, m->error);
}

static bool check_memory(mesher *m)
{
    const double held = (double)talus_sample_count(m->domain->terrain) * sizeof(float) +
                        BYTES_A_TILE * m->domain->x.tiles * m->domain->y.tiles;
    double triangles = 2.0 * m->domain->x.cells * m->domain->y.cells;
    return talus_memory_suffices(held + BYTES_A_TRIANGLE * triangles, NULL) ||
           (estimate(m, m->criteria.tolerance, &triangles) &&
            talus_memory_suffices(held + BYTES_A_TRIANGLE * triangles, m->error));
}

static bool decimate(mesher *m, double share)
{
    return talus_tin_decimate(m->mesh, m->domain, m->criteria, m->budget,
                              talus_tin_stage_take(&m->stage, share), m->error);
}

static bool refine_and_decimate(mesher *m, double share)
{
    return check_memory(m) &&
           talus_tin_triangulate(m->mesh, m->domain, m->criteria,
                                 talus_tin_stage_take(&m->stage, share / 2), m->error) &&
           talus_tin_decimate(m->mesh, m->domain, m->criteria, 0,
                              talus_tin_stage_take(&m->stage, share / (2 - share)), m->error);
}

typedef struct trial {
    double tolerance, triangles;
} trial;

/* The tolerance that gives `goal`, on the straight line through two trials in a log-log plot. */
static double interpolate(trial fine, trial coarse, double goal)
{
    return fine.tolerance *
           pow(coarse.tolerance / fine.tolerance,
               log(fine.triangles / goal) / log(fine.triangles / coarse.triangles));
}

/* Comes down from above, where estimates are cheap. It leaves the tolerance if that is enough. */
static bool guess_tolerance(mesher *m)
{
    const double goal = OVERSHOOT * (double)m->budget;
    const double least = talus_max(m->criteria.tolerance, m->negligible);
    trial fine = {relief(m), 2}, coarse = fine;
    for (double last_gain = least; fine.triangles < goal;) {
        if (fine.triangles > 1.01 * coarse.triangles)
            last_gain = fine.tolerance;
        if (fine.tolerance <= least) {
            m->negligible = last_gain;
            return true;
        }
        coarse = fine;
        fine.tolerance = talus_max(fine.tolerance / 3, least);
        if (!estimate(m, fine.tolerance, &fine.triangles))
            return false;
    }
    trial between = {interpolate(fine, coarse, goal), 0};
    if (!estimate(m, between.tolerance, &between.triangles))
        return false;
    *(between.triangles >= goal ? &fine : &coarse) = between;
    m->criteria.tolerance = talus_max(interpolate(fine, coarse, goal), least);
    return true;
}

static double excess(const mesher *m)
{
    return (double)talus_triangulation_size(m->mesh) / (double)m->budget;
}

/* When no error is left to give, it allows ever thinner triangles. */
static bool coarsen(mesher *m)
{
    double least_step = LEAST_STEP;
    while (excess(m) > 1) {
        if (m->criteria.tolerance < relief(m))
            m->criteria.tolerance =
                talus_max(m->criteria.tolerance, m->negligible) *
                talus_max(talus_min(pow(excess(m), 0.8 / FALL), MOST_STEP), least_step);
        else if (m->criteria.max_aspect < 0x1p36)
            m->criteria.max_aspect *= 2;
        else
            return talus_fail(m->error, TALUS_ERROR_ARGUMENT,
                              "%zu triangles are too few: the outlines of the tiles and holes "
                              "need %zu",
                              m->budget, talus_triangulation_size(m->mesh));
        const double before = excess(m);
        if (!decimate(m, 0.2))
            return false;
        /* A step that gains next to nothing makes the next one longer. */
        const bool slow = excess(m) > 0.995 * before;
        least_step = slow ? talus_min(least_step * least_step, 2) : LEAST_STEP;
    }
    return true;
}

bool talus_tin_build(talus_triangulation *mesh, const talus_tin_domain *domain,
                     talus_tin_criteria criteria, size_t budget, talus_tin_stage stage,
                     talus_error *error)
{
    mesher m = {mesh, domain, criteria, budget, 0, stage, error};
    m.negligible = 0x1p-24 * relief(&m);
    if (budget == 0)
        return refine_and_decimate(&m, 1);
    if (!guess_tolerance(&m) || !refine_and_decimate(&m, 0.5))
        return false;
    while (excess(&m) < 1 && m.criteria.tolerance > criteria.tolerance) {
        const double lower = m.criteria.tolerance * talus_max(0.9 * excess(&m), 0.1);
        m.criteria.tolerance =
            lower > talus_max(criteria.tolerance, m.negligible) ? lower : criteria.tolerance;
        if (!refine_and_decimate(&m, 0.5))
            return false;
    }
    return coarsen(&m);
}
