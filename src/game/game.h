/* The game object. It owns the window, input, graphics and network subsystems, and a frame is:
 * poll input, run commands, move the camera, render, present. */
#ifndef TALUS_GAME_GAME_H
#define TALUS_GAME_GAME_H

#include "game/commands.h"
#include "game/console.h"
#include "game/options.h"
#include "game/task.h"
#include "game/window.h"
#include "net/net.h"
#include "util/error.h"

enum { FRAME_HISTORY = 120, HEADLESS_FRAME_RATE = 60 };

struct game {
    window *win;          /* NULL when headless */
    offscreen *offscreen; /* when headless, once a picture was needed */
    input in;
    graphics *gfx;
    talus_net *net;

    console con;
    script start, typed;
    script *running; /* whose command is under way, or is being waited for; NULL for a key's */
    background_task *task;
    bool connecting, help_shown, drawing_fails, done;

    setting settings[SETTING_COUNT];
    talus_sun sun;
    char texture_path[MAX_COMMAND_BYTES], tilemap_path[MAX_COMMAND_BYTES];

    terrain_scene *scene; /* NULL in the empty scene */
    talus_camera camera, frozen_camera;
    bool frozen;
    bool camera_teleported; /* it has jumped since the network last heard of it */
    float scale;            /* pixels to a point */

    double frame_started_ms;
    double undrawn_seconds; /* since the last picture */
    float frame_times[FRAME_HISTORY];
    unsigned frame_count;
    frame_report report;
    uint64_t drawn_revision; /* of the mesh, in the picture before this one */
    shape_set shapes;
    canvas_2d canvas;
};

/* Takes over the options' script. */
game *game_create(options *given, talus_error *error);
void game_destroy(game *g);

/* Until it is told to exit, or when headless until its commands end. False if one of those from the
 * command line failed. */
bool game_run(game *g);

/* One line to the console and to standard output, or for warnings and errors to standard error. */
void game_print(game *g, message_kind kind, const char *format, ...) TALUS_PRINTF(3);

/* Replaces the scene, with NULL for the empty one, and moves the camera to a first view. */
void game_set_scene(game *g, terrain_scene *scene, const char *name);

void game_poll_net(game *g);
talus_net_frame game_net_frame(const game *g);

static inline bool game_is_on(const game *g, setting_id id)
{
    return setting_is(&g->settings[id], "on");
}

static inline bool game_is_online(const game *g)
{
    return talus_net_status_of(g->net)->state != TALUS_NET_OFFLINE;
}

#endif
