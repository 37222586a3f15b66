/* Drawing on a driver with low limits or too little memory: Mesa, with some calls replaced. */
#include "support/support.h"

#include "game/game.h"
#include "game/interpreter.h"
#include "game/offscreen.h"
#include "game/render.h"
#include "util/memory.h"

#include <glad/gl.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT };

static struct {
    GLenum limited; /* the limit that is lowered */
    int limit;
    int allocations_left; /* before one fails */
    GLenum error;
} driver;

#define REAL(type, name) ((type)offscreen_loader(#name))

static void get_integers(GLenum name, GLint *values)
{
    REAL(PFNGLGETINTEGERVPROC, glGetIntegerv)(name, values);
    if (name == driver.limited)
        values[0] = driver.limit;
}

static GLenum get_error(void)
{
    const GLenum error = driver.error;
    driver.error = GL_NO_ERROR;
    return error ? error : REAL(PFNGLGETERRORPROC, glGetError)();
}

static bool allocates(void)
{
    if (driver.allocations_left-- != 0)
        return true;
    driver.error = GL_OUT_OF_MEMORY;
    return false;
}

static void texture_image(GLenum target, GLint level, GLint kind, GLsizei width, GLsizei height,
                          GLint border, GLenum format, GLenum type, const void *pixels)
{
    assert_true(driver.limited != GL_MAX_TEXTURE_SIZE ||
                (width <= driver.limit && height <= driver.limit));
    if (allocates())
        REAL(PFNGLTEXIMAGE2DPROC, glTexImage2D)
    (target, level, kind, width, height, border, format, type, pixels);
}

static void buffer_data(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    if (allocates())
        REAL(PFNGLBUFFERDATAPROC, glBufferData)(target, size, data, usage);
}

/* It fails as Mesa does, with no error but an incomplete framebuffer. */
static void renderbuffer_storage(GLenum target, GLsizei samples, GLenum format, GLsizei width,
                                 GLsizei height)
{
    if (driver.allocations_left-- != 0)
        REAL(PFNGLRENDERBUFFERSTORAGEMULTISAMPLEPROC, glRenderbufferStorageMultisample)
    (target, samples, format, width, height);
}

static gl_function load(const char *name)
{
    static const struct {
        const char *name;
        gl_function function;
    } REPLACED[] = {{"glGetIntegerv", (gl_function)get_integers},
                    {"glGetError", (gl_function)get_error},
                    {"glTexImage2D", (gl_function)texture_image},
                    {"glBufferData", (gl_function)buffer_data},
                    {"glRenderbufferStorageMultisample", (gl_function)renderbuffer_storage}};
    for (size_t i = 0; i < TALUS_COUNT(REPLACED); i++)
        if (strcmp(name, REPLACED[i].name) == 0)
            return REPLACED[i].function;
    return offscreen_loader(name);
}

static void restart_graphics(game *g, GLenum limited, int limit)
{
    driver.limited = limited;
    driver.limit = limit;
    driver.allocations_left = -1;
    graphics_destroy(g->gfx);
    g->gfx = graphics_create(load, NULL);
    assert_non_null(g->gfx);
}

static game *start(const char *commands)
{
    options given = {.headless = true, .width = WIDTH, .height = HEIGHT};
    assert_true(script_append(&given.start, NULL, commands, NULL));
    game *const g = game_create(&given, NULL);
    require(g && !game_frame(g) && game_succeeded(g) && render_start_graphics(g, NULL),
            "cannot start");
    return g;
}

static void draw(game *g, talus_rgba pixels[PIXELS])
{
    talus_error error;
    require(render_frame(g, false, &error), "%s", error.message);
    graphics_read_colours(g->gfx, pixels);
}

static double mean_difference(const talus_rgba *a, const talus_rgba *b)
{
    int sum = 0;
    for (int i = 0; i < PIXELS; i++)
        sum += abs(a[i].r - b[i].r) + abs(a[i].g - b[i].g) + abs(a[i].b - b[i].b);
    return sum / (3.0 * PIXELS);
}

static void maps_past_the_limit_are_reduced_in_place_and_follow_edits(void **state)
{
    (void)state;
    game *const g = start("generate 513x129; camera 4500 0 3000 0 -90; sprite scatter 5");
    talus_rgba full[PIXELS], reduced[PIXELS], edited[PIXELS], afresh[PIXELS];
    draw(g, full);
    for (int limit = 512; limit >= 128; limit /= 4) {
        restart_graphics(g, GL_MAX_TEXTURE_SIZE, limit);
        draw(g, reduced);
        assert_near(mean_difference(full, reduced), 0, limit == 512 ? 3.8 : 10);
    }
    interpreter_run_now(g, "crater 4500 0 500 200");
    draw(g, edited);
    restart_graphics(g, GL_MAX_TEXTURE_SIZE, 128);
    draw(g, afresh);
    assert_true(mean_difference(edited, reduced) > 0.1);
    assert_near(mean_difference(edited, afresh), 0, 0.002);
    game_destroy(g);
}

static void other_limits_are_named(void **state)
{
    (void)state;
    game *const g = start("generate 65; tint level");
    const GLenum limits[] = {GL_MAX_TEXTURE_SIZE, GL_MAX_RENDERBUFFER_SIZE, GL_MAX_VIEWPORT_DIMS,
                             GL_MAX_TEXTURE_BUFFER_SIZE};
    for (size_t i = 0; i < TALUS_COUNT(limits); i++) {
        restart_graphics(g, limits[i], 77);
        talus_error error;
        assert_false(render_frame(g, false, &error));
        require(error.code == TALUS_ERROR_LIMIT && strstr(error.message, "at most 77"), "%s",
                error.message);
    }
    assert_true(render_hud_alone(g));
    game_destroy(g);
}

static void any_failed_allocation_is_an_error_and_is_made_good(void **state)
{
    (void)state;
    game *const g =
        start("generate 33; sprite add 0 0; grid on; antialias on; tint level; view split");
    talus_rgba expected[PIXELS], actual[PIXELS];
    draw(g, expected);
    int failing = 0;
    for (talus_error error;; failing++) {
        restart_graphics(g, 0, 0);
        driver.allocations_left = failing;
        if (render_frame(g, false, &error))
            break;
        require(error.code == TALUS_ERROR_MEMORY && strstr(error.message, "memory"), "%s",
                error.message);
        draw(g, actual);
        /* The top of the picture has timings in it. */
        assert_memory_equal(actual + PIXELS / 2, expected + PIXELS / 2, sizeof actual / 2);
    }
    assert_true(failing >= 15 && driver.allocations_left == 0);
    game_destroy(g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_past_the_limit_are_reduced_in_place_and_follow_edits),
        cmocka_unit_test(other_limits_are_named),
        cmocka_unit_test(any_failed_allocation_is_an_error_and_is_made_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
