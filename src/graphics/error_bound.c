#include "graphics/error_bound.h"

#include "math/scalar.h"

static const double SWEEP_SECONDS = 0.5;

double error_bound_update(error_bound *bound, const talus_morph *morph,
                          const render_settings *settings)
{
    const bool spread = settings->continuous && bound->revision != 0;
    const uint64_t revision = talus_morph_describe(morph).revision;
    if (revision != bound->revision)
        bound->stale = ERROR_BOUND_PARTS;
    bound->revision = revision;
    const double share = spread ? talus_min(settings->seconds / SWEEP_SECONDS, 1) : 1;
    for (int due = talus_maxi((int)lround(share * ERROR_BOUND_PARTS), 1); due && bound->stale;
         due--) {
        bound->parts[bound->next] = talus_morph_measure_part(morph, bound->next, ERROR_BOUND_PARTS);
        bound->next = (bound->next + 1) % ERROR_BOUND_PARTS;
        bound->stale--;
    }
    double worst = 0;
    for (int part = 0; part < ERROR_BOUND_PARTS; part++)
        worst = talus_max(worst, bound->parts[part]);
    return worst;
}
