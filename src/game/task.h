/* Long work. In the window it runs beside the frames, and later commands wait for it. */
#ifndef TALUS_GAME_TASK_H
#define TALUS_GAME_TASK_H

#include "game/words.h"
#include "graphics/scene.h"
#include "graphics/surface/surface.h"
#include "talus/generate.h"
#include "util/job.h"

#include <stdatomic.h>

enum { MAX_NOTES = 12 };

typedef struct game game;
typedef struct background_task background_task;

struct background_task {
    /* `work` may run on another thread. It sees only the task, and only reads `lit`. */
    bool (*work)(background_task *task);
    void (*finish)(game *g, background_task *task);
    char label[300];

    char path[MAX_COMMAND_BYTES];
    talus_load_desc load;
    talus_generate_desc generate;
    talus_compute compute;
    double exaggeration;
    talus_sun sun;
    bool bakes_surface, packs_voxels;
    talus_look look;
    const talus_surface *lit;

    terrain_scene *scene;
    talus_daylight daylight;
    talus_voxels *voxels;
    struct {
        bool warning;
        char text[600];
    } notes[MAX_NOTES];
    int note_count;

    talus_job *thread;
    _Atomic double progress;
    atomic_bool cancelled;
    bool on_terminal, succeeded;
    double started_ms, shown_ms;
    talus_error error;
};

/* A task that knows the game's settings. To be given to task_start. */
background_task *task_create(const game *g, talus_error *error);

/* With no window, the task is over when this returns. */
bool task_start(game *g, background_task *task, talus_error *error);

/* Waits for the game's task, finishes it unless it failed or was cancelled, and frees it. */
bool task_end(game *g, talus_error *error);

/* A talus_progress for the task that is `user`. */
bool task_report(void *user, double fraction);

#endif
