#include "game/pages.h"

#include <stdio.h>

void pages_follow_camera(game *g)
{
    talus_paged_focus(game_paged(g), g->camera.position.x, g->camera.position.y);
}

bool pages_wait(const game *g)
{
    return talus_paged_describe(game_paged(g)).pending > 0 &&
           talus_paged_wait(game_paged(g), (talus_progress){0}, NULL);
}

bool pages_update_windows(game *g, const render_settings *settings, talus_error *error)
{
    terrain_scene *const scene = g->scene;
    if (!scene || !(scene->paged || scene->clipmap))
        return true;
    if (!scene_update_surface(scene, settings->sun, settings->cast.compute, error))
        return false;
    talus_error failure;
    do {
        if (settings->waits ? talus_clipmap_wait(scene->clipmap, &settings->camera,
                                                 (talus_progress){0}, &failure)
                            : talus_clipmap_update(scene->clipmap, &settings->camera, &failure))
            break;
        game_print(g, MESSAGE_WARNING, "%s", failure.message);
    } while (settings->waits && failure.code != TALUS_ERROR_ARGUMENT);
    return true;
}

void pages_report(game *g)
{
    const talus_paged_info info = talus_paged_describe(game_paged(g));
    talus_error first;
    if (talus_paged_next_failure(game_paged(g), &first)) {
        int more = 0;
        while (talus_paged_next_failure(game_paged(g), NULL))
            more++;
        char others[48] = "";
        if (more > 0)
            snprintf(others, sizeof others, " (and %d more failures)", more);
        game_print(g, MESSAGE_WARNING, "%s%s%s", first.message, others,
                   info.failed > 0 ? "; the ground there stays coarse" : "");
    }
    if (info.refused > 0 && !g->lacks_memory)
        game_print(g, MESSAGE_WARNING,
                   "this view needs more pages than fit in %.0f MB, so some ground stays coarse; "
                   "raise memory, variance or pixelerror",
                   (double)info.memory / (1 << 20));
    g->lacks_memory |= info.refused > 0;
}
