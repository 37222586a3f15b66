/* The windows from frame to frame. One is baked at a time, from the coarsest down, as each fades
 * into the one before. Its job reads those others, so none is replaced or freed while it runs. */
#include "talus/clipmap.h"

#include "graphics/surface/window_bake.h"
#include "graphics/surface/window_plan.h"
#include "platform/parallel.h"
#include "terrain/paging/paged.h"
#include "util/description.h"
#include "util/job.h"
#include "util/memory.h"

#include <stdlib.h>

enum { FINEST_LEVEL = -9, SLOTS = TALUS_MAX_WINDOWS - 1, BYTES_A_SAMPLE = 12 };
enum { SIDE_GRAIN = 64, LEAST_SIDE = 128, USUAL_SIDE = 1024, LARGE_SIDE = 2048, MOST_SIDE = 4096 };

/* The windows' share of a paged terrain's `memory`, which its pages and readers leave. */
static const double MEMORY_SHARE = 0.3;

/* What decides the meaning of a window's maps. One that differs in this cannot be shown at all. */
typedef struct window_format {
    talus_colouring colouring;
    bool draped, water;
    uint64_t imagery;
} window_format;

/* A window that is baked, or could not be. */
typedef struct attempt {
    talus_window_place place; /* of no samples if there is none */
    uint64_t revision;        /* of the surface, or the oldest that went into the window */
    window_format format;
} attempt;

typedef struct level_slot {
    talus_baked_window window;
    uint64_t id;
    attempt shown, failed;
    talus_window_place wanted;
} level_slot;

typedef struct bake_task {
    bool begun;
    talus_job *thread; /* NULL if it was done at once */
    attempt goal;
    talus_window_job job;
    talus_layer layers[TALUS_MAX_WINDOWS];
    talus_baked_window result;
    bool succeeded;
    talus_error error;
} bake_task;

struct talus_clipmap {
    const talus_surface *surface;
    talus_terrain whole; /* at its finest. It has no heights */
    talus_image_source imagery;
    uint64_t imagery_count, window_count;
    int given_side, side;
    level_slot slots[SLOTS]; /* from FINEST_LEVEL up */
    size_t pending;
    int last_slot; /* that was baked */
    bake_task task;
    talus_layer base; /* a copy of the surface, for the task */
    uint64_t base_revision;
    talus_error last_failure;
};

talus_clipmap *talus_clipmap_create(const talus_clipmap_desc *desc, talus_error *error)
{
    talus_clipmap_desc wanted;
    if (!talus_description_copy(&wanted, sizeof wanted, desc, error))
        return NULL;
    if (!wanted.surface ||
        (wanted.side != 0 &&
         (wanted.side < LEAST_SIDE || wanted.side > MOST_SIDE || wanted.side % SIDE_GRAIN != 0))) {
        talus_error_set(
            error, TALUS_ERROR_ARGUMENT,
            "a clipmap needs a surface, and a side of 0 or a multiple of %d from %d to %d",
            SIDE_GRAIN, LEAST_SIDE, MOST_SIDE);
        return NULL;
    }
    talus_clipmap *const clipmap = talus_allocate(1, sizeof *clipmap, error);
    if (!clipmap)
        return NULL;
    const talus_paged *const paged = wanted.surface->paging.paged;
    const talus_terrain *const whole = paged ? &paged->whole : wanted.surface->terrain;
    clipmap->surface = wanted.surface;
    clipmap->whole = talus_terrain_header(whole);
    clipmap->given_side = clipmap->side = wanted.side;
    return clipmap;
}

static void abandon_task(bake_task *task)
{
    talus_job_join(task->thread);
    talus_window_release(&task->result);
    task->thread = NULL;
    task->begun = false;
}

static void release_imagery(const talus_image_source *source)
{
    if (source->release)
        source->release(source->user);
}

void talus_clipmap_destroy(talus_clipmap *clipmap)
{
    if (!clipmap)
        return;
    abandon_task(&clipmap->task);
    for (int k = 0; k < SLOTS; k++)
        talus_window_release(&clipmap->slots[k].window);
    talus_layer_release(&clipmap->base);
    release_imagery(&clipmap->imagery);
    free(clipmap);
}

bool talus_clipmap_set_imagery(talus_clipmap *clipmap, const talus_image_source *source,
                               talus_error *error)
{
    talus_image_source copy;
    const bool none = !source || (!source->size && !source->read);
    if (!talus_description_copy(&copy, sizeof copy, none ? NULL : source, error) ||
        !talus_given(clipmap, error) ||
        !(none || (copy.read && copy.pixel > 0) ||
          talus_fail(error, TALUS_ERROR_ARGUMENT,
                     "imagery needs `read`, and the size of a pixel"))) {
        release_imagery(&copy);
        return false;
    }
    abandon_task(&clipmap->task);
    release_imagery(&clipmap->imagery);
    clipmap->imagery = copy;
    clipmap->imagery_count++;
    return true;
}

static window_format present_format(const talus_clipmap *clipmap)
{
    const talus_surface *const surface = clipmap->surface;
    return (window_format){surface->ramps.scale.colouring, surface->draped, surface->water,
                           surface->draped ? clipmap->imagery_count : 0};
}

static bool same_format(window_format a, window_format b)
{
    return a.colouring == b.colouring && a.draped == b.draped && a.water == b.water &&
           a.imagery == b.imagery;
}

static bool is_shown(const talus_clipmap *clipmap, const level_slot *slot)
{
    return slot->window.surface && same_format(slot->shown.format, present_format(clipmap));
}

static bool meets(const talus_clipmap *clipmap, const attempt *made,
                  const talus_window_place *wanted)
{
    return talus_window_same_place(&made->place, wanted) &&
           made->revision == clipmap->surface->changes.revision &&
           same_format(made->format, present_format(clipmap));
}

static bool is_pending(const talus_clipmap *clipmap, const level_slot *slot)
{
    return slot->wanted.samples.width > 0 && !meets(clipmap, &slot->shown, &slot->wanted) &&
           !meets(clipmap, &slot->failed, &slot->wanted);
}

static bool has_imagery(const talus_clipmap *clipmap)
{
    return clipmap->imagery.read && clipmap->surface->draped;
}

/* The level whose cells are no larger than this, in the world. */
static int level_within(const talus_clipmap *clipmap, double size)
{
    const double cell = sqrt(clipmap->whole.cell_x * clipmap->whole.cell_y);
    return (int)talus_clamp(floor(log2(size / cell) + 0.1), FINEST_LEVEL, FINEST_LEVEL + SLOTS);
}

typedef struct level_range {
    int finest, coarsest;
} level_range;

/* Those that would add to the surface. */
static level_range useful_levels(const talus_clipmap *clipmap)
{
    const talus_surface *const surface = clipmap->surface;
    const int imagery = has_imagery(clipmap) ? level_within(clipmap, clipmap->imagery.pixel) : 0;
    if (surface->paging.paged)
        return (level_range){talus_mini(imagery, 0), surface->paging.level - 1};
    if (!has_imagery(clipmap))
        return (level_range){0, -1};
    const double texel = talus_max(clipmap->whole.cell_x / surface->scale_u,
                                   clipmap->whole.cell_y / surface->scale_v);
    return (level_range){imagery,
                         talus_mini(level_within(clipmap, texel / 1.3), FINEST_LEVEL + SLOTS - 1)};
}

static int side_for(const talus_clipmap *clipmap, const talus_view *view, level_range levels)
{
    enum { GRAIN = 4 * SIDE_GRAIN };
    const double for_picture = ceil(0.8 * talus_maxi(view->width, view->height) / GRAIN) * GRAIN;
    double side = talus_clamp(for_picture, USUAL_SIDE, LARGE_SIDE);
    const talus_paged *const paged = clipmap->surface->paging.paged;
    if (paged) {
        const double each = MEMORY_SHARE * (double)paged->memory /
                            talus_maxi(levels.coarsest - levels.finest + 2, 1);
        side = talus_min(side, floor(sqrt(each / BYTES_A_SAMPLE) / SIDE_GRAIN) * SIDE_GRAIN);
    }
    return (int)talus_max(side, GRAIN);
}

/* Sets every level's `wanted`. Each depends only on coarser windows, so the plan comes to rest. */
static void plan(talus_clipmap *clipmap, const talus_camera *camera, bool exact)
{
    const talus_terrain *const terrain = clipmap->surface->terrain;
    const level_range levels = useful_levels(clipmap);
    talus_window_planner planner = {.whole = &clipmap->whole,
                                    .view = talus_view_of(camera),
                                    .floor_z = terrain->min * terrain->exaggeration,
                                    .ground = terrain};
    planner.side =
        clipmap->given_side ? clipmap->given_side : side_for(clipmap, &planner.view, levels);
    exact |= planner.side != clipmap->side;
    clipmap->side = planner.side;
    clipmap->pending = 0;
    for (int k = SLOTS - 1; k >= 0; k--) {
        level_slot *const slot = &clipmap->slots[k];
        const int level = FINEST_LEVEL + k;
        const bool useful = level >= levels.finest && level <= levels.coarsest &&
                            (level == levels.coarsest || planner.parent.samples.width > 0);
        const talus_window_place last = slot->wanted;
        slot->wanted =
            useful ? talus_window_plan(&planner, level, exact || !last.samples.width ? NULL : &last)
                   : (talus_window_place){0};
        planner.parent = slot->wanted;
        clipmap->pending += is_pending(clipmap, slot);
        if (!is_shown(clipmap, slot))
            continue;
        const talus_vec2 centre = talus_window_centre(&clipmap->whole, &slot->shown.place);
        slot->window.terrain->exaggeration = terrain->exaggeration;
        if (talus_terrain_contains(slot->window.terrain, planner.view.eye.x - centre.x,
                                   planner.view.eye.y - centre.y)) {
            planner.ground = slot->window.terrain;
            planner.ground_centre = centre;
        }
    }
}

/* False for a failure that has not been told yet. */
static bool finish_task(talus_clipmap *clipmap, talus_error *error)
{
    bake_task *const task = &clipmap->task;
    talus_job_join(task->thread);
    task->thread = NULL;
    level_slot *const slot = &clipmap->slots[clipmap->last_slot];
    talus_window_release(&slot->window);
    slot->shown = slot->failed = (attempt){0};
    if (task->succeeded) {
        slot->window = task->result;
        slot->id = ++clipmap->window_count;
        task->result = (talus_baked_window){0};
    }
    *(task->succeeded ? &slot->shown : &slot->failed) = task->goal;
    abandon_task(task);
    if (task->succeeded || strcmp(task->error.message, clipmap->last_failure.message) == 0)
        return true;
    clipmap->last_failure = task->error;
    return talus_fail(error, task->error.code, "%s", task->error.message);
}

/* All of an overview, which casts shadows from afar. Of a resident terrain, the part that is
 * needed. */
static bool copy_base(talus_clipmap *clipmap, const talus_window_place *window, talus_error *error)
{
    const talus_surface *const surface = clipmap->surface;
    const talus_terrain *const terrain = surface->terrain;
    talus_window_place part = talus_window_on_level(0, talus_terrain_whole(terrain));
    if (!surface->paging.paged) {
        const int shift = talus_maxi(-window->level, 0);
        const talus_region samples = window->samples;
        part = talus_window_on_level(window->level + shift,
                                     (talus_region){samples.column >> shift, samples.row >> shift,
                                                    (samples.width >> shift) + 2,
                                                    (samples.height >> shift) + 2});
    } else if (clipmap->base.heights && clipmap->base_revision == surface->changes.revision) {
        return true;
    }
    talus_layer_release(&clipmap->base);
    clipmap->base_revision = surface->changes.revision;
    const talus_vec2 cells = {(clipmap->whole.width - 1.0) / (terrain->width - 1),
                              (clipmap->whole.height - 1.0) / (terrain->height - 1)};
    if (talus_layer_copy(&clipmap->base, surface, part, cells, error))
        return true;
    talus_layer_release(&clipmap->base);
    return false;
}

static void run_task(void *user)
{
    bake_task *const task = user;
    task->succeeded = talus_window_bake(&task->result, &task->job, &task->error);
}

static void begin_task(talus_clipmap *clipmap, int slot, bool waits)
{
    const talus_surface *const surface = clipmap->surface;
    const talus_terrain *const terrain = surface->terrain;
    bake_task *const task = &clipmap->task;
    clipmap->last_slot = slot;
    task->begun = true;
    task->goal =
        (attempt){clipmap->slots[slot].wanted, surface->changes.revision, present_format(clipmap)};
    task->succeeded = copy_base(clipmap, &task->goal.place, &task->error);
    if (!task->succeeded)
        return;
    int count = 0;
    for (const level_slot *coarser = clipmap->slots + slot + 1; coarser < clipmap->slots + SLOTS;
         coarser++)
        if (is_shown(clipmap, coarser)) {
            task->layers[count++] = talus_layer_of(coarser->window.surface, coarser->shown.place);
            if (coarser->shown.revision < task->goal.revision)
                task->goal.revision = coarser->shown.revision;
        }
    task->layers[count++] = clipmap->base;
    task->job =
        (talus_window_job){.whole = &clipmap->whole,
                           .model = *surface,
                           .settings = {terrain->exaggeration, terrain->sea, terrain->void_mode},
                           .imagery = has_imagery(clipmap) ? &clipmap->imagery : NULL,
                           .around = {task->goal.place, task->layers, count, terrain->max,
                                      talus_water_level(terrain)}};
    if (waits) {
        run_task(task);
        return;
    }
    /* The frames keep half of the threads. */
    task->job.model.compute.threads = talus_maxi(talus_thread_count(surface->compute) / 2, 1);
    task->thread = talus_job_start_or_run(run_task, task);
}

/* A pass goes on down to the finest level before the next begins, so that those are not left out
 * while the camera or the sun keeps moving. */
static void begin_next(talus_clipmap *clipmap, bool waits)
{
    for (int k = 1; k <= SLOTS; k++) {
        const int slot = ((waits ? 0 : clipmap->last_slot) + SLOTS - k) % SLOTS;
        if (is_pending(clipmap, &clipmap->slots[slot])) {
            begin_task(clipmap, slot, waits);
            return;
        }
    }
    clipmap->last_slot = 0;
}

static bool advance(talus_clipmap *clipmap, const talus_camera *camera, bool waits,
                    talus_error *error)
{
    if (!talus_given(clipmap, error) || !talus_given(camera, error) ||
        !talus_camera_check(camera, error))
        return false;
    bake_task *const task = &clipmap->task;
    const bool ends = task->begun && (waits || !task->thread || talus_job_is_done(task->thread));
    const bool succeeded = !ends || finish_task(clipmap, error);
    plan(clipmap, camera, waits);
    if (task->begun)
        return succeeded;
    for (level_slot *slot = clipmap->slots; slot < clipmap->slots + SLOTS; slot++)
        if (slot->window.surface && (!slot->wanted.samples.width || !is_shown(clipmap, slot))) {
            talus_window_release(&slot->window);
            slot->shown = (attempt){0};
        }
    begin_next(clipmap, waits);
    return succeeded;
}

bool talus_clipmap_update(talus_clipmap *clipmap, const talus_camera *camera, talus_error *error)
{
    return advance(clipmap, camera, false, error);
}

bool talus_clipmap_wait(talus_clipmap *clipmap, const talus_camera *camera, talus_progress progress,
                        talus_error *error)
{
    for (double done = 0; advance(clipmap, camera, true, error); done++) {
        if (clipmap->pending == 0)
            return true;
        if (!talus_progress_report(progress, done / (done + (double)clipmap->pending), error))
            break;
    }
    return false;
}

talus_clipmap_info talus_clipmap_describe(const talus_clipmap *clipmap)
{
    talus_clipmap_info info = {0};
    if (!clipmap)
        return info;
    info.side = clipmap->side;
    info.pending = clipmap->pending;
    for (const level_slot *slot = clipmap->slots; slot < clipmap->slots + SLOTS; slot++) {
        if (!is_shown(clipmap, slot))
            continue;
        const talus_region samples = slot->shown.place.samples;
        info.windows[info.count++] =
            (talus_window){slot->id, slot->window.surface,
                           talus_window_centre(&clipmap->whole, &slot->shown.place)};
        info.side = talus_maxi(info.side, talus_maxi(samples.width, samples.height) - 1);
        info.bytes += BYTES_A_SAMPLE * (uint64_t)talus_region_size(samples);
    }
    info.windows[info.count++] = (talus_window){.surface = clipmap->surface};
    return info;
}
