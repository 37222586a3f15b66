/* Drawing a picture: checks, working memory, and sharing the bundles among threads. */
#include "graphics/voxel/kernel.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "platform/simd.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <omp.h>
#include <stdlib.h>

enum {
    CACHE_LINE = 64,
    SCRATCH_WORDS_A_LINE = TALUS_WORDS * (TALUS_PACKET_RAYS + TALUS_SHEET_PITCH)
};

struct talus_caster {
    talus_leg legs[TALUS_MAX_LEGS];
    char *scratch;
    int threads, lines; /* that the scratch has room for */
};

talus_caster *talus_caster_create(talus_error *error)
{
    return talus_allocate(1, sizeof(talus_caster), error);
}

void talus_caster_destroy(talus_caster *caster)
{
    if (caster)
        free(caster->scratch);
    free(caster);
}

static bool check_settings(const talus_cast_settings *settings, const talus_terrain *terrain,
                           talus_error *error)
{
    if (!(settings->range >= 0))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the rays' range must be a length");
    if (settings->step != 0 &&
        !(settings->step >= TALUS_MIN_VOXEL_STEP && settings->step <= TALUS_MAX_VOXEL_STEP))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the rays' step must be from %g to %g",
                          TALUS_MIN_VOXEL_STEP, TALUS_MAX_VOXEL_STEP);
    if ((unsigned)settings->columns > TALUS_COLUMNS_INTERLEAVED)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "columns are full, half or interleaved");
    const talus_tilemap *const tilemap = settings->tilemap;
    if (tilemap && !talus_tilemap_suits(tilemap, terrain->width, terrain->height))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the tilemap was read for a %dx%d terrain, and this one is %dx%d",
                          tilemap->terrain_width, tilemap->terrain_height, terrain->width,
                          terrain->height);
    return true;
}

static bool reserve_scratch(talus_caster *caster, int threads, const talus_view *view,
                            talus_error *error)
{
    /* An even number keeps every array on a cache line's start. */
    const int lines = talus_maxi((talus_maxi(view->width, view->height) | 1) + 1, caster->lines);
    threads = talus_maxi(threads, caster->threads);
    if (threads == caster->threads && lines == caster->lines)
        return true;
    const size_t words = (size_t)threads * (size_t)lines * SCRATCH_WORDS_A_LINE;
    char *const scratch = talus_allocate(words * sizeof(uint32_t) + CACHE_LINE, 1, error);
    if (!scratch)
        return false;
    free(caster->scratch);
    caster->scratch = scratch;
    caster->threads = threads;
    caster->lines = lines;
    return true;
}

static talus_scratch scratch_of(const talus_caster *caster, int thread)
{
    const size_t lines = (size_t)caster->lines;
    void *const aligned = caster->scratch + -(uintptr_t)caster->scratch % CACHE_LINE;
    uint32_t *const marks = (uint32_t *)aligned + (size_t)thread * lines * SCRATCH_WORDS_A_LINE;
    uint32_t *const sheet = marks + lines * TALUS_WORDS * TALUS_PACKET_RAYS;
    return (talus_scratch){{marks, marks + lines * TALUS_PACKET_RAYS},
                           {sheet, sheet + lines * TALUS_SHEET_PITCH}};
}

/* `number` counts through the bundles of all the fans. */
static void draw_bundle(const talus_frame *frame, const talus_fan *fan, int number,
                        talus_scratch scratch)
{
    for (; number >= fan->bundle_count; fan++)
        number -= fan->bundle_count;
    talus_cast cast = {.frame = frame, .fan = fan, .scratch = scratch};
    talus_bundle_aim(&cast.bundle, frame, fan, number);
    if (cast.bundle.first_line >= cast.bundle.end_line)
        return;
#if TALUS_HAS_AVX2
    if (talus_use_avx2(frame->settings.compute)) {
        talus_cast_avx2(&cast);
        return;
    }
#endif
    talus_cast_plain(&cast);
}

static void draw_frame(const talus_caster *caster, const talus_frame *frame, int threads)
{
    talus_fan fans[TALUS_MAX_FANS];
    const int fan_count = talus_fans_plan(fans, frame);
    int sideways = 0, all = 0;
    for (int fan = 0; fan < fan_count; fan++) {
        all += fans[fan].bundle_count;
        sideways += fans[fan].sideways ? fans[fan].bundle_count : 0;
    }
    if (threads == 1) { /* OpenMP would allocate a team for it, every time */
        for (int number = 0; number < all; number++)
            draw_bundle(frame, fans, number, scratch_of(caster, 0));
        return;
    }
#pragma omp parallel num_threads(threads)
    {
        const talus_scratch scratch = scratch_of(caster, omp_get_thread_num());
        if (sideways > 0) {
#pragma omp for schedule(dynamic)
            for (int number = 0; number < sideways; number++)
                draw_bundle(frame, fans, number, scratch);
        }
#pragma omp for schedule(dynamic) nowait
        for (int number = sideways; number < all; number++)
            draw_bundle(frame, fans, number, scratch);
    }
}

bool talus_caster_render(talus_caster *caster, const talus_voxels *voxels,
                         const talus_camera *camera, const talus_cast_settings *settings,
                         talus_rgba *colours, float *depths, talus_error *error)
{
    if (!caster || !voxels || !camera || !colours)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "a picture needs a caster, voxels, a camera and room for its colours");
    const talus_cast_settings defaults = {0};
    settings = settings ? settings : &defaults;
    if (!talus_camera_check(camera, error) ||
        !check_settings(settings, voxels->surface->terrain, error))
        return false;
    talus_frame frame;
    talus_frame_plan(&frame, voxels, camera, settings, caster->legs);
    frame.colours = colours;
    frame.depths = depths;
    const int threads = talus_thread_count(settings->compute);
    if (!reserve_scratch(caster, threads, &frame.view, error))
        return false;
    draw_frame(caster, &frame, threads);
    return true;
}
