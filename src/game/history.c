#include "game/history.h"

#include "game/commands/command.h"
#include "game/saved_words.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* Takes `text` over. */
static void add_word(history_step *step, char *text, bool is_path)
{
    if (text &&
        talus_reserve(&step->words, &step->capacity, step->count + 1, sizeof *step->words, NULL)) {
        step->words[step->count++] = (step_word){text, is_path};
        return;
    }
    free(text);
    step->incomplete = true;
}

static void add_path(void *step, const char *path)
{
    add_word(step, saved_absolute_path(path), true);
}

history_step history_step_make(step_kind kind, const words *line, const char *const *paths,
                               size_t path_count)
{
    history_step step = {.kind = kind};
    size_t next = 0;
    for (int i = 0; i < line->count; i++) {
        const char *const word = line->at[i];
        const bool is_path = next < path_count && paths[next] == word;
        next += is_path;
        if (!is_path)
            add_word(&step, strdup(word), false);
        /* Later, a pattern may match more files, such as screenshots. */
        else if (!talus_path_exists(word) && strpbrk(word, "*?["))
            talus_path_match(word, add_path, &step);
        else
            add_path(&step, word);
    }
    return step;
}

void history_step_release(history_step *step)
{
    for (size_t i = 0; i < step->count; i++)
        free(step->words[i].text);
    free(step->words);
    *step = (history_step){0};
}

static void append(history *past, history_step step)
{
    if (!step.incomplete &&
        talus_reserve(&past->steps, &past->capacity, past->count + 1, sizeof step, NULL)) {
        past->steps[past->count++] = step;
        return;
    }
    history_step_release(&step);
    past->incomplete = true;
}

/* Closes up over the steps that have been released. */
static void close_gaps(history *past)
{
    size_t kept = 0;
    for (size_t i = 0; i < past->count; i++)
        if (past->steps[i].words)
            past->steps[kept++] = past->steps[i];
    past->count = kept;
}

/* A texture that has left no trace is dropped, so that its file may go too. */
static void drop_replaced_textures(history *past)
{
    bool replaced = false;
    for (size_t i = past->count; i-- > 0;) {
        const step_kind kind = past->steps[i].kind;
        if (kind == STEP_TEXTURE && replaced)
            history_step_release(&past->steps[i]);
        replaced = kind == STEP_TEXTURE || (replaced && kind != STEP_SCATTER);
    }
    close_gaps(past);
}

static void add_settings(game *g)
{
    for (const command *row = g->commands; row->name; row++) {
        const setting now = g->settings[row->setting];
        setting *const known = &g->history.in_force[row->setting];
        if (!(row->flags & AFFECTS_GROUND) ||
            (known->set_by_user && known->chosen == now.chosen && known->number == now.number))
            continue;
        *known = (setting){now.chosen, now.number, true};
        history_step step = {.kind = STEP_SETTING};
        add_word(&step, strdup(row->name), false);
        add_word(&step, strdup(now.chosen ? now.chosen->word : saved_number(now.number).text),
                 false);
        append(&g->history, step);
    }
}

void history_add(game *g, history_step step)
{
    if (step.kind != STEP_TERRAIN)
        add_settings(g);
    append(&g->history, step);
    if (step.kind == STEP_TEXTURE)
        drop_replaced_textures(&g->history);
}

void history_forget_sprites(history *past)
{
    for (size_t i = 0; i < past->count; i++)
        if (past->steps[i].kind == STEP_SPRITE || past->steps[i].kind == STEP_SCATTER)
            history_step_release(&past->steps[i]);
    drop_replaced_textures(past);
}

void history_clear(history *past)
{
    for (size_t i = 0; i < past->count; i++)
        history_step_release(&past->steps[i]);
    free(past->steps);
    *past = (history){0};
}
