/* To meet a budget, the terrain is meshed at a tolerance that gives somewhat too many triangles.
 * The tolerance then rises in shrinking steps, and decimation stops as soon as the mesh fits. */
#include "terrain/tin/budget.h"

#include "terrain/tin/blocks.h"
#include "terrain/tin/decimate.h"
#include "util/error.h"

/* At the peak, for each triangle that refinement makes. */
static const double BYTES_A_TRIANGLE = 3 * sizeof(talus_tin_triangle);
/* What refinement should make for each triangle of the budget. Decimation about halves it. */
static const double OVERSHOOT = 2.6;
/* On real ground, the number of triangles falls about as the tolerance to the power of this. */
static const double FALL = 1.4;

enum { BISECTIONS = 8 };

typedef struct mesher {
    talus_triangulation *mesh;
    const talus_tin_domain *domain;
    talus_tin_criteria criteria;
    size_t budget;
    talus_tin_stage stage; /* what is left of it */
    talus_error *error;
} mesher;

static double relief(const mesher *m)
{
    return (double)m->domain->terrain->max - m->domain->terrain->min;
}

/* Below this, a tolerance is as good as none. */
static double least_tolerance(const mesher *m)
{
    return 0x1p-24 * relief(m);
}

static bool estimate(mesher *m, double tolerance, double *triangles)
{
    return talus_tin_estimate(m->domain, (talus_tin_criteria){tolerance, m->criteria.max_aspect},
                              talus_tin_stage_take(&m->stage, 0.01), triangles, m->error);
}

static bool check_memory(mesher *m)
{
    const double held = (double)talus_sample_count(m->domain->terrain) * sizeof(float);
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

/* Comes down from above, where estimates are cheap, and then bisects. */
static bool guess_tolerance(mesher *m, double wanted)
{
    const double goal = OVERSHOOT * (double)m->budget;
    double enough = wanted, too_few = relief(m), triangles = 0;
    for (double tolerance = too_few / 4; tolerance > talus_max(wanted, least_tolerance(m));
         tolerance /= 4) {
        if (!estimate(m, tolerance, &triangles))
            return false;
        if (triangles >= goal) {
            enough = tolerance;
            break;
        }
        too_few = tolerance;
    }
    for (int i = 0; i < BISECTIONS && enough > 0 && too_few > 1.1 * enough; i++) {
        const double tolerance = sqrt(enough * too_few);
        if (!estimate(m, tolerance, &triangles))
            return false;
        *(triangles >= goal ? &enough : &too_few) = tolerance;
    }
    m->criteria.tolerance = enough;
    return true;
}

static double excess(const mesher *m)
{
    return (double)talus_triangulation_size(m->mesh) / (double)m->budget;
}

/* When no error is left to give, it allows ever thinner triangles. */
static bool coarsen(mesher *m)
{
    double least_step = 1.01;
    while (excess(m) > 1) {
        if (m->criteria.tolerance < relief(m))
            m->criteria.tolerance = talus_max(m->criteria.tolerance, least_tolerance(m)) *
                                    talus_max(pow(excess(m), 0.6 / FALL), least_step);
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
        /* A step that gains under a tenth of what is needed makes the next one longer. */
        const bool slow = before - excess(m) < 0.1 * (before - 1);
        least_step = slow ? talus_min(least_step * least_step, 2) : 1.01;
    }
    return true;
}

bool talus_tin_build(talus_triangulation *mesh, const talus_tin_domain *domain,
                     talus_tin_criteria criteria, size_t budget, talus_tin_stage stage,
                     talus_error *error)
{
    mesher m = {mesh, domain, criteria, budget, stage, error};
    if (budget == 0)
        return refine_and_decimate(&m, 1);
    if (!guess_tolerance(&m, criteria.tolerance) || !refine_and_decimate(&m, 0.5))
        return false;
    while (excess(&m) < 1 && m.criteria.tolerance > criteria.tolerance) {
        const double lower = m.criteria.tolerance * talus_max(0.8 * excess(&m), 0.1);
        m.criteria.tolerance =
            lower > talus_max(criteria.tolerance, least_tolerance(&m)) ? lower : criteria.tolerance;
        if (!refine_and_decimate(&m, 0.5))
            return false;
    }
    return coarsen(&m);
}
