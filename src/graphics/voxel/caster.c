/* The voxel renderer's entry point. It computes the colour and depth of every pixel by voxel space
 * ray casting, the method of NovaLogic's Comanche (S. Macke, github.com/s-macke/VoxelSpace), with
 * true perspective at any pitch. doc/voxel.md has diagrams. In the order of the work:
 *
 *   frame.h            what all rays share: the eye's position, and the steps along a ray
 *   fan.h              which rays there are, and where each lies on the image
 *   sector.h           64 neighbouring rays, which is one thread's unit of work
 *   sector_segments.h  the cells that those rays cross, and the highest ground in them
 *   kernel.h           the march along those rays, and the shading of the pixels between them
 *
 * Invariant: sectors that run at the same time write different pixels, so the number of threads
 * changes no bit. */
#include "graphics/voxel/kernel.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "platform/simd.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum { CACHE_LINE = 64, HIT_BUFFERS_A_THREAD = 2 };

struct talus_caster {
    talus_frame_storage storage;
    talus_sector_segment *sector_segments; /* TALUS_MAX_RAY_SEGMENTS for each thread */
    char *scratch;
    int threads, scanlines; /* that those have room for */
    double radius;          /* of the curvature */
};

/* The context of the parallel loop over one fan's sectors after another's. */
typedef struct sector_loop {
    const talus_caster *caster;
    const talus_frame *frame;
    const talus_fan *fans;
    int groups, first, end; /* those are of the sectors that have rays */
} sector_loop;

talus_caster *talus_caster_create(talus_error *error)
{
    return talus_allocate(1, sizeof(talus_caster), error);
}

void talus_caster_destroy(talus_caster *caster)
{
    if (!caster)
        return;
    free(caster->sector_segments);
    free(caster->scratch);
    free(caster);
}

void talus_caster_set_curvature(talus_caster *caster, double radius)
{
    if (caster)
        caster->radius = radius > 0 ? radius : 0;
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
    const int needed = talus_maxi(view->width, view->height) + 1;
    const int scanlines = talus_maxi(needed, caster->scanlines);
    threads = talus_maxi(threads, caster->threads);
    if (threads == caster->threads && scanlines == caster->scanlines)
        return true;
    const size_t words = (size_t)threads * HIT_BUFFERS_A_THREAD * TALUS_HIT_WORDS *
                         (size_t)scanlines * TALUS_COLUMN_BUFFER_STRIDE;
    char *const scratch = talus_allocate(words * sizeof(uint32_t) + CACHE_LINE, 1, error);
    talus_sector_segment *const segments =
        scratch ? talus_allocate((size_t)threads * TALUS_MAX_RAY_SEGMENTS, sizeof *segments, error)
                : NULL;
    if (!segments) {
        free(scratch);
        return false;
    }
    free(caster->sector_segments);
    free(caster->scratch);
    caster->sector_segments = segments;
    caster->scratch = scratch;
    caster->threads = threads;
    caster->scanlines = scanlines;
    return true;
}

static talus_hit_buffer hit_buffer(const talus_caster *caster, int number)
{
    const size_t words = (size_t)caster->scanlines * TALUS_COLUMN_BUFFER_STRIDE;
    void *const aligned = caster->scratch + -(uintptr_t)caster->scratch % CACHE_LINE;
    uint32_t *const first = (uint32_t *)aligned + (size_t)number * TALUS_HIT_WORDS * words;
    return (talus_hit_buffer){{first, first + words}};
}

/* `number` counts through the sectors of all the fans. */
static void draw_sector(const sector_loop *loop, int number, int thread)
{
    const talus_fan *fan = loop->fans;
    for (; number >= fan->sector_count; fan++)
        number -= fan->sector_count;
    talus_sector_segment *const segments =
        loop->caster->sector_segments + (ptrdiff_t)thread * TALUS_MAX_RAY_SEGMENTS;
    talus_sector_job job = {
        .frame = loop->frame,
        .fan = fan,
        .segments = segments,
        .column_buffer = hit_buffer(loop->caster, HIT_BUFFERS_A_THREAD * thread),
        .underside = hit_buffer(loop->caster, HIT_BUFFERS_A_THREAD * thread + 1)};
    talus_sector_plan(&job.sector, loop->frame, fan, number);
    if (job.sector.first_scanline >= job.sector.end_scanline)
        return;
    if (!fan->only_sky)
        job.segment_count = talus_sector_segments_plan(segments, loop->frame, &job.sector);
#ifdef __wasm_simd128__
    if (!loop->frame->settings.compute.no_simd) {
        talus_sector_draw_web(&job);
        return;
    }
#endif
#if TALUS_HAS_AVX2
    if (talus_use_avx2(loop->frame->settings.compute)) {
        talus_sector_draw_avx2(&job);
        return;
    }
#endif
    talus_sector_draw_plain(&job);
}

/* Neighbouring sectors write to the same cache lines where they meet. So the sectors are cut into
 * one group for each thread, and handed out from each group in turn. The sky's come last, and being
 * short, they even out the threads' shares. */
static void draw_sectors(const void *context, talus_chunk chunk)
{
    const sector_loop *const loop = context;
    const int count = loop->end - loop->first;
    for (int turn = chunk.begin; turn < chunk.end; turn++) {
        const int group = turn % loop->groups;
        const int start = group * (count / loop->groups) + talus_mini(group, count % loop->groups);
        draw_sector(loop, loop->first + (turn < count ? start + turn / loop->groups : turn),
                    chunk.thread);
    }
}

static void draw_frame(const talus_caster *caster, const talus_frame *frame)
{
    talus_fan fans[TALUS_MAX_FANS];
    const int fan_count = talus_fans_plan(fans, frame);
    int sideways = 0, with_rays = 0, all = 0;
    for (int fan = 0; fan < fan_count; fan++) {
        all += fans[fan].sector_count;
        with_rays += fans[fan].only_sky ? 0 : fans[fan].sector_count;
        sideways += fans[fan].sideways ? fans[fan].sector_count : 0;
    }
    /* The sideways fans overlap the others along the diagonals, so they must finish first. */
    const talus_compute compute = frame->settings.compute;
    const int groups = talus_thread_count(compute);
    talus_parallel_for(compute, 0, sideways, 1, draw_sectors,
                       &(sector_loop){caster, frame, fans, groups, 0, sideways});
    talus_parallel_for(compute, 0, all - sideways, 1, draw_sectors,
                       &(sector_loop){caster, frame, fans, groups, sideways, with_rays});
}

bool talus_caster_render(talus_caster *caster, const talus_voxels *voxels,
                         const talus_camera *camera, const talus_cast_settings *settings,
                         talus_rgba *colours, float *depths, talus_error *error)
{
    if (!talus_given(caster, error) || !talus_given(voxels, error) || !talus_given(camera, error) ||
        !talus_given(colours, error))
        return false;
    const talus_cast_settings defaults = {0};
    settings = settings ? settings : &defaults;
    if (!talus_camera_check(camera, error) ||
        !check_settings(settings, voxels->surface->terrain, error))
        return false;
    talus_frame frame;
    talus_frame_plan(&frame, voxels, camera, settings, caster->radius, &caster->storage);
    frame.colours = colours;
    frame.depths = depths;
    if (!reserve_scratch(caster, talus_thread_count(settings->compute), &frame.view, error))
        return false;
    draw_frame(caster, &frame);
    return true;
}
