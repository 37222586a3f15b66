/* The commands that made the scene what it is, in order, so that `save` can repeat them. */
#ifndef TALUS_GAME_HISTORY_H
#define TALUS_GAME_HISTORY_H

#include "game/settings.h"
#include "game/words.h"

typedef enum step_kind {
    STEP_TERRAIN,
    STEP_SETTING,
    STEP_EDIT,
    STEP_TEXTURE,
    STEP_SPRITE,
    STEP_SCATTER /* where its trees stand depends on the texture of that moment */
} step_kind;

typedef struct step_word {
    char *text;
    bool is_path; /* then it is absolute, and no pattern */
} step_word;

/* All zeros may be released. */
typedef struct history_step {
    step_kind kind;
    step_word *words;
    size_t count, capacity;
    bool incomplete; /* memory ran out */
} history_step;

/* All zeros is empty. Nothing here fails, as the command is done by then; `save` does instead. */
typedef struct history {
    history_step *steps;
    size_t count, capacity;
    setting in_force[SETTING_COUNT]; /* `set_by_user` marks those that a step has set */
    bool incomplete;
} history;

struct game;

/* `paths` are those of the line's own pointers that name files, in order. */
history_step history_step_make(step_kind kind, const words *line, const char *const *paths,
                               size_t path_count);
void history_step_release(history_step *step);

/* Takes the step over. Before it goes each setting that AFFECTS_GROUND, if that has changed. */
void history_add(struct game *g, history_step step);

void history_forget_sprites(history *past);
void history_clear(history *past);

#endif
