#include "game/pages.h"

void pages_follow_camera(game *g)
{
    talus_paged_focus(game_paged(g), g->camera.position.x, g->camera.position.y);
}

bool pages_wait(const game *g)
{
    return talus_paged_describe(game_paged(g)).pending > 0 &&
           talus_paged_wait(game_paged(g), (talus_progress){0}, NULL);
}

void pages_report(game *g)
{
    talus_error failure;
    while (talus_paged_next_failure(game_paged(g), &failure))
        game_print(g, MESSAGE_WARNING, "%s", failure.message);
    const talus_paged_info info = talus_paged_describe(game_paged(g));
    if (info.refused > 0 && !g->lacks_memory)
        game_print(g, MESSAGE_WARNING,
                   "this view needs more pages than fit in %.0f MB, so some ground stays coarse; "
                   "raise memory, variance or pixelerror",
                   (double)info.memory / (1 << 20));
    g->lacks_memory |= info.refused > 0;
}
