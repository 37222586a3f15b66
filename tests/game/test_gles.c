/* The browser's way of drawing, without a browser: OpenGL ES 3.0 must draw what OpenGL 3.3 does. */
#include "support/support.h"

#include "game/game.h"
#include "game/interpreter.h"
#include "game/offscreen.h"
#include "game/render.h"
#include "util/memory.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glad/gl.h>

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT };

/* Each follows on from the one before. Together they use every shader, and every variant's code. */
static const char *const SCENES[] = {
    "generate 65; antialias off; sprite scatter 9; grid on; mark 0 0 here",
    "sprite clear; grid off; mark clear; render wire",
    "render point",
    "render fill; tint level; shade flat",
    "tint off; shade smooth; sea 500; contours 100; sides on; view split",
    "contours off; sides off; view roam; load gles.asc; frame; antialias on",
    "background transparent",
    "background sky; load gles.raw 1100x32 nodata=0 paged=on; voids hole; camera 0 0 150 90 -60",
    "sprite scatter 3",
};

static void write_grid_with_hole(void)
{
    FILE *const file = fopen("gles.asc", "w");
    assert_non_null(file);
    fputs("ncols 17\nnrows 17\nxllcorner 0\nyllcorner 0\ncellsize 30\nnodata_value -9\n", file);
    for (int i = 0; i < 17 * 17; i++)
        fprintf(file, "%d\n", i % 17 < 9 && i / 17 < 9 ? -9 : 5 * (i % 17) + i % 7);
    fclose(file);
}

/* Too wide for its overview to have every sample. */
static void write_strip_with_holes(void)
{
    static uint8_t heights[1100 * 32];
    for (size_t i = 0; i < sizeof heights; i++)
        heights[i] = (uint8_t)(i % 1100 % 13 + i / 1100 % 5);
    write_file("gles.raw", heights, sizeof heights);
}

static EGLContext create_es_context(EGLDisplay display)
{
    assert_true(eglBindAPI(EGL_OPENGL_ES_API));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    assert_true(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    return context;
}

static void draw_scenes(bool es, talus_rgba pictures[][PIXELS])
{
    game *const g =
        game_create(&(options){.headless = true, .width = WIDTH, .height = HEIGHT}, NULL);
    require(g && render_start_graphics(g, NULL), "cannot start");
    EGLDisplay display = eglGetCurrentDisplay();
    if (es) {
        graphics_destroy(g->gfx);
        /* It goes when it is no longer current. */
        eglDestroyContext(display, create_es_context(display));
        g->gfx = graphics_create(offscreen_loader, NULL);
        assert_non_null(g->gfx);
    }
    for (size_t i = 0; i < TALUS_COUNT(SCENES); i++) {
        interpreter_queue(g, NULL, SCENES[i]);
        talus_error error;
        require(!g->done, "%s failed", SCENES[i]);
        require(render_frame(g, false, &error), "%s: %s", SCENES[i], error.message);
        graphics_read_colours(g->gfx, pictures[i]);
        graphics_present(g->gfx);
        glGetError(); /* there is no window to present to */
    }
    game_destroy(g);
}

static void es_draws_what_opengl_does(void **state)
{
    (void)state;
    static talus_rgba expected[TALUS_COUNT(SCENES)][PIXELS], actual[TALUS_COUNT(SCENES)][PIXELS];
    write_grid_with_hole();
    write_strip_with_holes();
    draw_scenes(false, expected);
    draw_scenes(true, actual);
    for (size_t i = 0; i < TALUS_COUNT(SCENES); i++) {
        int sum = 0;
        /* The top of a picture may have timings in it. */
        for (int k = PIXELS / 4; k < PIXELS; k++) {
            const talus_rgba a = expected[i][k], b = actual[i][k];
            sum += abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b) + abs(a.a - b.a);
        }
        const double mean = sum / (3.0 * PIXELS);
        require(mean <= 2, "%s: differs by %.2f", SCENES[i], mean);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(es_draws_what_opengl_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
