#include "game/preview.h"

static void swap_scenes(game *g)
{
    const set_aside shown = {true,      g->scene,         g->profile,
                             g->camera, g->frozen_camera, g->first_view};
    g->scene = g->aside.scene;
    g->profile = g->aside.profile;
    g->camera = g->aside.camera;
    g->camera.fov = shown.camera.fov;
    g->camera.width = shown.camera.width;
    g->camera.height = shown.camera.height;
    g->frozen_camera = g->aside.frozen_camera;
    g->first_view = g->aside.first_view;
    g->aside = shown;
    g->drawn_revision = 0;
    if (g->gfx)
        graphics_forget_scene(g->gfx);
}

void preview_show(game *g, terrain_scene *preview)
{
    g->aside = (set_aside){.scene = preview};
    swap_scenes(g);
    game_show_grid_if_empty(g);
    game_go_to_first_view(g);
    g->frozen_camera = g->camera;
}

void preview_end(game *g)
{
    if (!g->aside.is_used)
        return;
    swap_scenes(g);
    game_show_grid_if_empty(g);
    scene_destroy(g->aside.scene);
    talus_profile_release(&g->aside.profile);
    g->aside = (set_aside){0};
}
