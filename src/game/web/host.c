/* What main.c is to a process, for a web page: resources/web/page.js calls these. */
#include "game/game.h"
#include "game/render.h"
#include "platform/web/page.h"

game *page_start(void);
bool page_frame(game *g);
void page_lose_graphics(game *g);
bool page_restore_graphics(game *g);

static bool report(const talus_error *error)
{
    fprintf(stderr, "%s\n", error->message);
    return false;
}

game *TALUS_PAGE_EXPORT(page_start)(void)
{
    talus_process_prepare();
    talus_page_state page;
    talus_page_describe(&page);
    talus_error error;
    game *const g = game_create(&(options){.width = page.width, .height = page.height}, &error);
    if (g && script_append(&g->start, NULL, "generate", &error))
        return g;
    report(&error);
    return NULL;
}

bool TALUS_PAGE_EXPORT(page_frame)(game *g)
{
    const bool goes_on = game_frame(g);
    talus_page_set_typing(g->con.open);
    return goes_on;
}

/* No frame may be run until the context is restored. */
void TALUS_PAGE_EXPORT(page_lose_graphics)(game *g)
{
    graphics_destroy(g->gfx);
    g->gfx = NULL;
}

/* The scene is the game's, so all of it can be uploaded again. */
bool TALUS_PAGE_EXPORT(page_restore_graphics)(game *g)
{
    talus_page_take_context();
    talus_error error;
    return render_start_graphics(g, &error) || report(&error);
}
