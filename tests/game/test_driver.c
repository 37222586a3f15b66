/* Drawing on a driver with low limits or too little memory: Mesa, with some calls replaced. */
#include "support/support.h"

#include "game/game.h"
#include "game/interpreter.h"
#include "game/offscreen.h"
#include "game/parameters.h"
#include "game/render.h"
#include "talus/camera.h"
#include "util/memory.h"

#include <glad/gl.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 64, PIXELS = WIDTH * HEIGHT };

static struct {
    GLenum limited; /* the limit that is lowered */
    int limit;
    int allocations_left; /* before one fails */
    GLenum error;
    bool is_card; /* it does not say that it is a software driver */
    const char *missing_extension;
    size_t bytes_sent, calls_that_send, mappings;
    int waits;              /* for drawing that was still under way */
    size_t writes_in_place; /* to storage that an earlier frame may still be drawn from */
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
    driver.bytes_sent += data ? (size_t)size : 0;
    driver.calls_that_send++;
    if (allocates())
        REAL(PFNGLBUFFERDATAPROC, glBufferData)(target, size, data, usage);
}

static void buffer_part(GLenum target, GLintptr offset, GLsizeiptr size, const void *data)
{
    driver.bytes_sent += (size_t)size;
    driver.writes_in_place++;
    REAL(PFNGLBUFFERSUBDATAPROC, glBufferSubData)(target, offset, size, data);
}

static void texture_part(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                         GLsizei height, GLenum format, GLenum type, const void *pixels)
{
    driver.writes_in_place++;
    REAL(PFNGLTEXSUBIMAGE2DPROC, glTexSubImage2D)
    (target, level, x, y, width, height, format, type, pixels);
}

static void buffer_storage(GLenum target, GLsizeiptr size, const void *data, GLbitfield flags)
{
    if (allocates())
        REAL(PFNGLBUFFERSTORAGEPROC, glBufferStorage)(target, size, data, flags);
}

static void refuse_to_map(void)
{
    fail_msg("a buffer was mapped");
}

static void *map_range(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access)
{
    if (driver.is_card)
        refuse_to_map();
    driver.mappings++;
    return REAL(PFNGLMAPBUFFERRANGEPROC, glMapBufferRange)(target, offset, size, access);
}

static GLenum client_wait(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    const GLenum status = REAL(PFNGLCLIENTWAITSYNCPROC, glClientWaitSync)(fence, flags, timeout);
    driver.waits += status != GL_ALREADY_SIGNALED;
    return status;
}

static const GLubyte *get_string(GLenum name)
{
    return name == GL_RENDERER && driver.is_card ? (const GLubyte *)"A card"
                                                 : REAL(PFNGLGETSTRINGPROC, glGetString)(name);
}

static const GLubyte *get_extension(GLenum name, GLuint index)
{
    const GLubyte *const found = REAL(PFNGLGETSTRINGIPROC, glGetStringi)(name, index);
    const bool missing =
        driver.missing_extension && strcmp((const char *)found, driver.missing_extension) == 0;
    return missing ? (const GLubyte *)"" : found;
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
                    {"glBufferSubData", (gl_function)buffer_part},
                    {"glTexSubImage2D", (gl_function)texture_part},
                    {"glMapBuffer", refuse_to_map},
                    {"glMapBufferRange", (gl_function)map_range},
                    {"glBufferStorage", (gl_function)buffer_storage},
                    {"glClientWaitSync", (gl_function)client_wait},
                    {"glGetString", (gl_function)get_string},
                    {"glGetStringi", (gl_function)get_extension},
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
    game *const g = start("generate 513; maxtrisize 1; maxcount 1000; cull off");
    talus_error error;
    const GLenum limits[] = {GL_MAX_TEXTURE_SIZE, GL_MAX_RENDERBUFFER_SIZE, GL_MAX_VIEWPORT_DIMS};
    for (size_t i = 0; i < TALUS_COUNT(limits); i++) {
        restart_graphics(g, limits[i], 77);
        assert_false(render_frame(g, false, &error));
        require(error.code == TALUS_ERROR_LIMIT && strstr(error.message, "at most 77"), "%s",
                error.message);
    }
    interpreter_run_now(g, "maxcount off");
    interpreter_run_now(g, "tint level");
    restart_graphics(g, GL_MAX_TEXTURE_SIZE, 700);
    assert_false(render_frame(g, false, &error));
    require(error.code == TALUS_ERROR_LIMIT && strstr(error.message, "at most 700"), "%s",
            error.message);
    assert_true(render_hud_alone(g));
    game_destroy(g);
}

static void fail_each_allocation(const char *commands, int least_count)
{
    game *const g = start(commands);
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
    assert_true(failing >= least_count && driver.allocations_left == 0);
    game_destroy(g);
}

static void any_failed_allocation_is_an_error_and_is_made_good(void **state)
{
    (void)state;
    fail_each_allocation(
        "generate 33; sprite add 0 0; grid on; antialias on; tint level; view split", 15);
    fail_each_allocation("generate 33", 10);
}

/* Without the first a software driver's shading is not deferred, and without the second it has no
 * mapped buffers. */
static void the_picture_is_the_same_without_extensions(void **state)
{
    (void)state;
    static const char *const EXTENSIONS[] = {"GL_ARB_clip_control", "GL_ARB_buffer_storage"};
    static const char *const SCENES[] = {"generate 129", "generate 129; sea 700; exaggerate 2",
                                         "generate 129; walk on",
                                         "generate 129; background transparent; antialias off"};
    for (size_t scene = 0; scene < TALUS_COUNT(SCENES); scene++) {
        game *const g = start(SCENES[scene]);
        talus_rgba with[PIXELS], without[PIXELS];
        draw(g, with);
        for (size_t i = 0; i < TALUS_COUNT(EXTENSIONS); i++) {
            driver.missing_extension = EXTENSIONS[i];
            if (GLAD_GL_ARB_clip_control) /* as in a new context */
                glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
            restart_graphics(g, 0, 0);
            driver.missing_extension = NULL;
            draw(g, without);
            assert_near(mean_difference(with, without), 0, i == 0 ? 0.3 : 0);
            for (int pixel = 0; pixel < PIXELS; pixel++)
                assert_int_equal(with[pixel].a, without[pixel].a);
        }
        game_destroy(g);
    }
}

static void draw_sliding(game *g, double seconds, talus_rgba pixels[PIXELS])
{
    render_settings settings = game_render_settings(g);
    settings.morph = settings.continuous = true;
    settings.seconds = seconds;
    talus_error error;
    require(render_frame_with(g, &settings, false, &error), "%s", error.message);
    graphics_read_colours(g->gfx, pixels);
}

static void fly_and_count(const char *queue, bool is_card)
{
    game *const g =
        start("generate 257x200; variance off; distance off; pixelerror 0.1; antialias off");
    interpreter_run_now(g, queue);
    driver.is_card = is_card;
    restart_graphics(g, 0, 0);
    talus_rgba patched[PIXELS], afresh[PIXELS];
    int patches = 0;
    for (int frame = 0; frame < 12; frame++) {
        talus_camera_lap(&g->camera, g->scene->terrain, frame);
        driver.bytes_sent = driver.calls_that_send = driver.writes_in_place = driver.mappings = 0;
        driver.waits = 0;
        draw_sliding(g, 0.05, patched);
        const talus_mesh_info mesh = talus_morph_describe(g->scene->morph);
        const size_t changes =
            mesh.changed_count + talus_morph_describe_vertices(g->scene->morph).changed_count;
        assert_true(mesh.changed || frame == 0 || !is_card);
        if (!mesh.changed)
            continue;
        patches++;
        assert_in_range(changes, 50, mesh.drawn / 4);
        /* The frame's uniforms are sent too. A software driver's buffers stay mapped. */
        assert_in_range(driver.bytes_sent, is_card ? 12 * changes : 0,
                        1000 + (is_card ? 40 * changes : 0));
        assert_true(driver.writes_in_place == 0 && driver.calls_that_send <= 4);
        assert_true(driver.mappings == 0 && driver.waits == 0);
    }
    assert_true(patches >= 8);
    restart_graphics(g, 0, 0);
    draw_sliding(g, 0, afresh);
    assert_memory_equal(patched, afresh, sizeof afresh);

    /* The vertices go on sliding with nothing sent, and end as the mesh. */
    driver.bytes_sent = 0;
    draw_sliding(g, 0.02, patched);
    assert_memory_not_equal(patched, afresh, sizeof afresh);
    assert_in_range(driver.bytes_sent, 0, 1000);
    for (int frame = 0; frame < 2; frame++)
        draw_sliding(g, 0.3, patched);
    draw(g, afresh);
    assert_memory_equal(patched, afresh, sizeof afresh);
    driver.is_card = false;
    game_destroy(g);
}

static void a_frame_sends_only_what_changed(void **state)
{
    (void)state;
    fly_and_count("queue fifo", true);
    fly_and_count("queue priority", true);
    fly_and_count("queue priority", false);
}

static void the_overlays_bound_catches_up_in_half_a_second(void **state)
{
    (void)state;
    game *const g = start("generate 129; variance off; distance off; pixelerror 1; overlay on");
    talus_rgba pixels[PIXELS];
    draw_sliding(g, 0.1, pixels);
    assert_near(g->report.worst_pixels, 0.95, 0.05);
    interpreter_run_now(g, "pixelerror 0.2");
    draw_sliding(g, 0.1, pixels);
    assert_true(g->report.worst_pixels > 0.5);
    for (int frame = 0; frame < 5; frame++)
        draw_sliding(g, 0.1, pixels);
    assert_near(g->report.worst_pixels, talus_morph_measure(g->scene->morph, TALUS_TINT_OFF, NULL),
                0);
    assert_true(g->report.worst_pixels <= 0.2);
    game_destroy(g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maps_past_the_limit_are_reduced_in_place_and_follow_edits),
        cmocka_unit_test(a_frame_sends_only_what_changed),
        cmocka_unit_test(the_overlays_bound_catches_up_in_half_a_second),
        cmocka_unit_test(the_picture_is_the_same_without_extensions),
        cmocka_unit_test(other_limits_are_named),
        cmocka_unit_test(any_failed_allocation_is_an_error_and_is_made_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
