/* The game object's members, and the operations on them that commands, the HUD and the frame share.
 */
#ifndef TALUS_GAME_STATE_H
#define TALUS_GAME_STATE_H

#include "game/console.h"
#include "game/gesture.h"
#include "game/history.h"
#include "game/playback.h"
#include "game/script.h"
#include "game/settings.h"
#include "graphics/graphics.h"
#include "net/net.h"
#include "talus/measure.h"
#include "talus/sources.h"
#include "util/error.h"

enum { FRAME_HISTORY = 120, HEADLESS_FRAME_RATE = 60 };

/* What the game had before a preview took its place; see preview.h. */
typedef struct set_aside {
    bool is_used;
    terrain_scene *scene;
    talus_profile profile;
    talus_camera camera, frozen_camera, first_view;
} set_aside;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is only one
typedef struct game {
    struct window *win;          /* NULL when headless */
    struct offscreen *offscreen; /* when headless, created for the first image */
    bool windowed;               /* it has a window, or is about to open one */
    input in;
    graphics *gfx;
    talus_net *net;

    struct command *commands; /* ends with a row of zeros */
    console con;
    script start, typed; /* the commands from the command line, and from the console */
    script *running;     /* the one whose command runs or is waited for; NULL for a key's command */
    struct background_task *task; /* NULL if none is under way */
    bool connecting, help_shown, drawing_fails, done;
    double help_page; /* from 0; a touchpad turns it by fractions */

    setting settings[SETTING_COUNT];
    talus_sun sun;
    char texture_path[MAX_COMMAND_BYTES], tilemap_path[MAX_COMMAND_BYTES];
    int more_textures; /* paths that followed `texture_path` */

    terrain_scene *scene;      /* NULL while no terrain is loaded */
    talus_profile profile;     /* of the last `measure` on this terrain, or all zeros */
    uint64_t profile_revision; /* of the terrain, when it was measured */
    talus_camera camera, frozen_camera, first_view;
    bool frozen;
    bool lacks_memory; /* for the pages that are wanted, and the user has been told */
    set_aside aside;
    key_frames path;
    playback playing;
    history history;
    gesture mouse;
    bool camera_teleported; /* since the network was last polled */
    float scale;            /* the display's pixels per point; see game_scale */

    double frame_started_ms, next_frame_ms;
    double undrawn_seconds;           /* since the last rendered frame */
    float frame_times[FRAME_HISTORY]; /* a ring, in milliseconds */
    unsigned frame_count;
    frame_report report;
    uint64_t drawn_revision; /* of the mesh, in the previous rendered frame */
    shape_set shapes;
    canvas_2d canvas;
} game;

/* One line to the console and to standard output, or for warnings and errors to standard error. */
void game_print(game *g, message_kind kind, const char *format, ...) TALUS_PRINTF(3);

/* There must be a terrain. */
void game_go_to_first_view(game *g);

/* Unless the user has set `grid`. */
void game_show_grid_if_empty(game *g);

/* Takes over a scene, or NULL for none, and moves the camera to its first view. */
void game_set_scene(game *g, terrain_scene *scene, const char *name);

/* Measures the profile again, if there is one and the ground has changed. */
void game_update_profile(game *g);

void game_poll_net(game *g);
talus_net_frame game_net_frame(const game *g);

/* NULL while none is loaded. */
static inline talus_terrain *game_terrain(const game *g)
{
    return g->scene ? g->scene->terrain : NULL;
}

/* NULL unless the terrain is paged. */
static inline talus_paged *game_paged(const game *g)
{
    return g->scene ? g->scene->paged : NULL;
}

/* The files that no command may write over. NULL while no terrain is loaded. */
static inline talus_sources *game_sources(const game *g)
{
    return talus_terrain_sources(game_terrain(g));
}

/* For a setting that is always one of its choices. */
static inline int game_choice(const game *g, setting_id id)
{
    return g->settings[id].chosen->value;
}

/* 0 while the setting is a choice, such as `auto`. */
static inline double game_number(const game *g, setting_id id)
{
    return g->settings[id].number;
}

static inline bool game_is_on(const game *g, setting_id id)
{
    return setting_is(&g->settings[id], CHOICE_ON);
}

static inline talus_vec2 game_view_centre(const game *g)
{
    return (talus_vec2){g->camera.width / 2.0, g->camera.height / 2.0};
}

static inline bool game_is_walking(const game *g)
{
    return g->scene && game_is_on(g, SETTING_WALK);
}

/* Whether the running command comes from the console, and so gets a fuller answer. */
static inline bool game_is_typed(const game *g)
{
    return g->running == &g->typed && !script_is_saved(g->running);
}

static inline bool game_is_online(const game *g)
{
    return talus_net_status_of(g->net)->state != TALUS_NET_OFFLINE;
}

#endif
