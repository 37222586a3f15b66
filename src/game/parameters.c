#include "game/parameters.h"

#include "math/scalar.h"
#include "talus/curvature.h"
#include "talus/georeference.h"

talus_compute game_compute(const game *g)
{
    return (talus_compute){(int)game_number(g, SETTING_THREADS), !game_is_on(g, SETTING_SIMD)};
}

uint64_t game_memory(const game *g)
{
    return (uint64_t)game_number(g, SETTING_MEMORY) << 20;
}

talus_void_mode game_void_mode(const game *g)
{
    return (talus_void_mode)game_choice(g, SETTING_VOIDS);
}

talus_sea game_sea(const game *g)
{
    const setting *const value = &g->settings[SETTING_SEA];
    if (value->chosen)
        return (talus_sea){.mode = setting_is(value, CHOICE_OFF) ? TALUS_SEA_OFF : TALUS_SEA_AUTO};
    return (talus_sea){TALUS_SEA_LEVEL, value->number};
}

static double limit_of(const game *g, setting_id id)
{
    const setting *const value = &g->settings[id];
    if (value->chosen)
        return setting_is(value, CHOICE_OFF) ? TALUS_OFF : 0;
    return talus_max(value->number, TALUS_EXACT);
}

/* Any typed `distance` is raised to what keeps full detail underfoot. */
static double distance_of(const game *g)
{
    enum { CELLS_UNDERFOOT = 3 };
    const double distance = limit_of(g, SETTING_DISTANCE);
    if (distance == 0 || !game_is_walking(g))
        return distance;
    const talus_terrain_info info = scene_describe(g->scene);
    return talus_max(distance,
                     TALUS_EYE_HEIGHT + CELLS_UNDERFOOT * talus_max(info.cell_x, info.cell_y));
}

/* A typed variance asks for just that mesh, so `pixelerror auto` adds nothing to it. */
static double pixel_error_of(const game *g)
{
    if (!setting_is(&g->settings[SETTING_PIXELERROR], CHOICE_AUTO))
        return limit_of(g, SETTING_PIXELERROR);
    return setting_is(&g->settings[SETTING_VARIANCE], CHOICE_AUTO) ? TALUS_AUTO : TALUS_OFF;
}

talus_limits game_limits(const game *g)
{
    const setting *const count = &g->settings[SETTING_MAXCOUNT];
    return (talus_limits){
        .variance = limit_of(g, SETTING_VARIANCE),
        .distance = distance_of(g),
        .max_size = limit_of(g, SETTING_MAXTRISIZE),
        .pixel_error = pixel_error_of(g),
        .min_size = limit_of(g, SETTING_MINTRISIZE),
        .max_count = count->chosen ? TALUS_UNLIMITED : (size_t)count->number,
        .no_cull = !game_is_on(g, SETTING_CULL),
        .queue = (talus_queue)game_choice(g, SETTING_QUEUE),
        .compute = game_compute(g),
    };
}

talus_cast_settings game_cast_settings(const game *g)
{

    /* The mesh cannot wrap or tile, so the views that compare the two renderers do neither. */
    const bool voxels_alone = game_choice(g, SETTING_VIEW) == VIEW_VOXEL;
    return (talus_cast_settings){
        .no_filter = !game_is_on(g, SETTING_VOXELFILTER),
        .range = game_number(g, SETTING_VOXELRANGE),
        .step = game_number(g, SETTING_VOXELSTEP),
        .columns = (talus_columns)game_choice(g, SETTING_VOXELCOLUMNS),
        .wrap = voxels_alone && game_is_on(g, SETTING_VOXELWRAP),
        .tilemap = voxels_alone && g->scene ? g->scene->tilemap : NULL,
        .compute = game_compute(g),
    };
}

/* World units count as metres, unless the file gave none and a person would dwarf the terrain. */
static double eye_height(const talus_terrain *terrain)
{
    return talus_terrain_transform(terrain, NULL)
               ? TALUS_EYE_HEIGHT
               : talus_min(TALUS_EYE_HEIGHT, flight_world_size(terrain) / 15);
}

flight_settings game_flight_settings(const game *g)
{
    const talus_terrain_info terrain =
        g->scene ? scene_describe(g->scene) : (talus_terrain_info){0};
    return (flight_settings){
        .speed = game_number(g, SETTING_SPEED),
        .cell = talus_max(terrain.cell_x, terrain.cell_y),
        .sensitivity = game_number(g, SETTING_SENSITIVITY),
        .reverse = game_is_on(g, SETTING_REVERSE),
        .layout = game_cast_settings(g),
        .voxels = game_choice(g, SETTING_VIEW) != VIEW_ROAM,
        .eye_height = game_is_walking(g) ? eye_height(g->scene->terrain) : 0,
    };
}

float game_scale(const game *g)
{
    enum { FULL_HD_WIDTH = 1920, FULL_HD_HEIGHT = 1080 };
    const int width = g->camera.width, height = g->camera.height;
    return talus_maxf(g->scale, talus_minf((float)talus_maxi(width, height) / FULL_HD_WIDTH,
                                           (float)talus_mini(width, height) / FULL_HD_HEIGHT));
}

float game_hud_scale(const game *g)
{
    enum { HUD_WIDTH = 400, HUD_HEIGHT = 300 }; /* the least room that it needs, in points */
    const float to_fit =
        talus_minf((float)g->camera.width / HUD_WIDTH, (float)g->camera.height / HUD_HEIGHT);
    return talus_clampf(to_fit, 0.25F, game_scale(g));
}

double game_radius(const game *g)
{
    const int choice_value = game_choice(g, SETTING_CURVATURE);
    /* Without units, nothing says how large the body is beside the cells. */
    const bool by_default = game_paged(g) && talus_terrain_has_units(game_terrain(g));
    const bool curved = choice_value == CHOICE_AUTO ? by_default : choice_value == CHOICE_ON;
    return curved ? talus_terrain_radius(game_terrain(g)) : 0;
}

render_settings game_render_settings(const game *g)
{
    const background_mode background = (background_mode)game_choice(g, SETTING_BACKGROUND);
    const talus_cast_settings cast = game_cast_settings(g);
    return (render_settings){
        .camera = g->camera,
        .scale = game_scale(g),
        .view = (view_mode)game_choice(g, SETTING_VIEW),
        .wipe = game_number(g, SETTING_WIPE),
        .render = (render_mode)game_choice(g, SETTING_RENDER),
        .shade = (shade_mode)game_choice(g, SETTING_SHADE),
        .antialias = (antialias_mode)game_choice(g, SETTING_ANTIALIAS),
        .look = {.no_lighting = !game_is_on(g, SETTING_LIGHTING),
                 .no_texturing = !game_is_on(g, SETTING_TEXTURING),
                 .no_shadows = !game_is_on(g, SETTING_SHADOWS),
                 .no_fog = !game_is_on(g, SETTING_FOG) || background != BACKGROUND_SKY,
                 .no_sky = !game_is_on(g, SETTING_SKYBOX) || background != BACKGROUND_SKY},
        .background = background,
        /* A wrapped or tiled world has another outline than the terrain. */
        .sides = game_is_on(g, SETTING_SIDES) && !cast.wrap && !cast.tilemap,
        .contours = !setting_is(&g->settings[SETTING_CONTOURS], CHOICE_OFF),
        .contour_interval = game_number(g, SETTING_CONTOURS),
        .radius = game_radius(g),
        .sun = g->sun,
        .tint = (talus_tint)game_choice(g, SETTING_TINT),
        .measure_error = game_is_on(g, SETTING_OVERLAY),
        .continuous = g->win != NULL,
        .waits = !g->win,
        .morph = g->win && game_is_on(g, SETTING_MORPH),
        .seconds = g->undrawn_seconds,
        .cast = cast,
        .shapes = &g->shapes,
    };
}

talus_grab game_grab(const game *g, talus_vec2 pixel)
{
    const render_settings settings = game_render_settings(g);
    const bool voxels = settings.view != VIEW_ROAM && pixel.x >= first_voxel_column(&settings);
    return talus_camera_grab(&g->camera, game_terrain(g), voxels ? &settings.cast : NULL, pixel);
}

/* Aims again by as much as curvature lowers the ground that was hit. */
talus_grab game_ground_at(const game *g, talus_vec2 pixel)
{
    enum { MOST_TRIES = 12 };
    const talus_view view = talus_view_of(&g->camera);
    const double radius = game_radius(g);
    talus_grab grab = game_grab(g, pixel);
    for (int k = 0; k < MOST_TRIES && radius > 0 && grab.on_ground; k++) {
        const talus_vec3 drawn =
            talus_view_project(&view, talus_curved(grab.point, view.eye, radius));
        if (hypot(pixel.x - drawn.x, pixel.y - drawn.y) < 0.1)
            break;
        grab = game_grab(
            g, (talus_vec2){grab.pixel.x + pixel.x - drawn.x, grab.pixel.y + pixel.y - drawn.y});
    }
    return grab;
}
