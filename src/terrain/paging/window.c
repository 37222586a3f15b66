#include "terrain/paging/window.h"

#include "terrain/large_voids.h"
#include "util/bits.h"
#include "util/memory.h"

#include <stdlib.h>

talus_window_place talus_window_on_level(int level, talus_region samples)
{
    const double step = 1 << level;
    return (talus_window_place){
        level, samples, {samples.column * step, samples.row * step}, {step, step}};
}

talus_window_place talus_window_fitted(talus_last_sample last, int level, talus_region samples)
{
    talus_window_place place = talus_window_on_level(level, samples);
    const int east = talus_level_position(last.column, level, samples.column + samples.width - 1);
    const int south = talus_level_position(last.row, level, samples.row + samples.height - 1);
    place.step = (talus_vec2){(east - place.first.x) / (samples.width - 1),
                              (south - place.first.y) / (samples.height - 1)};
    return place;
}

/* The point that lies so far across and down the window, each from 0 to 1. */
static talus_vec3 point_in(const talus_terrain *whole, const talus_window_place *place, double u,
                           double v)
{
    return talus_grid_to_world(
        whole, (talus_vec3){place->first.x + place->step.x * (place->samples.width - 1) * u,
                            place->first.y + place->step.y * (place->samples.height - 1) * v, 0});
}

talus_vec2 talus_window_centre(const talus_terrain *whole, const talus_window_place *place)
{
    const talus_vec3 centre = point_in(whole, place, 0.5, 0.5);
    return (talus_vec2){centre.x, centre.y};
}

static void copy_georeference(talus_georeference *to, const talus_terrain *whole,
                              const talus_window_place *place)
{
    *to = whole->georeference;
    const talus_affine t = to->transform;
    to->transform = (talus_affine){talus_affine_at(&t, place->first.x, place->first.y),
                                   {t.column.x * place->step.x, t.column.y * place->step.x},
                                   {t.row.x * place->step.y, t.row.y * place->step.y}};
    enum { LAST = TALUS_NORMAL_NODES - 1 };
    for (int j = 0; to->needs_gdal && j <= LAST; j++)
        for (int i = 0; i <= LAST; i++) {
            const talus_vec3 at = point_in(whole, place, (double)i / LAST, (double)j / LAST);
            talus_lat_lon degrees = {NAN, NAN};
            talus_terrain_latitude_longitude(whole, at.x, at.y, &degrees.latitude,
                                             &degrees.longitude);
            to->normals[j][i] = talus_ellipsoid_normal(degrees.latitude, degrees.longitude);
        }
}

talus_terrain *talus_window_begin(const talus_terrain *whole, const talus_window_place *place,
                                  talus_error *error)
{
    talus_terrain *const window =
        talus_terrain_begin(place->samples.width, place->samples.height, error);
    if (window)
        copy_georeference(&window->georeference, whole, place);
    return window;
}

static bool mark_void(talus_terrain *window, size_t sample, talus_error *error)
{
    if (!window->voids)
        window->voids = talus_allocate(talus_bytes_for_bits(talus_sample_count(window)), 1, error);
    if (window->voids) {
        talus_bits_set(window->voids, sample, sample + 1);
        window->void_count++;
    }
    return window->voids != NULL;
}

/* A void is large by its size at level 0, or by touching the whole's edge and not the window's. */
static bool find_large_voids(talus_terrain *window, const talus_terrain *whole,
                             const talus_window_place *place, talus_error *error)
{
    if (!window->voids)
        return true;
    const talus_last_sample last = {whole->width - 1, whole->height - 1};
    talus_region level = talus_level_samples(last, place->level);
    level.column = -place->samples.column;
    level.row = -place->samples.row;
    const talus_height_view view = talus_terrain_heights(window);
    free(window->holes.large_voids);
    window->holes.large_voids = talus_large_voids_find(&view, level, place->level, error);
    if (window->holes.large_voids)
        talus_holes_update(&window->holes, &view, window->void_mode, view.region);
    return window->holes.large_voids != NULL;
}

talus_terrain *talus_window_finish(talus_terrain *window, const talus_terrain *whole,
                                   const talus_window_place *place, talus_paged_settings settings,
                                   talus_error *error)
{
    if (!window)
        return NULL;
    window->exaggeration = settings.exaggeration;
    window->sea = settings.sea;
    if (!talus_terrain_finish(window, whole->compute, error) ||
        !find_large_voids(window, whole, place, error) ||
        !talus_terrain_set_voids(window, settings.void_mode, error)) {
        talus_terrain_destroy(window);
        return NULL;
    }
    /* Only now, as a coarse level's cells may be past the limit that finishing checks. */
    window->cell_x = whole->cell_x * place->step.x;
    window->cell_y = whole->cell_y * place->step.y;
    return window;
}

talus_terrain *talus_window_of_patch(const talus_terrain *whole, const talus_window_place *place,
                                     const talus_patch *patch, talus_paged_settings settings,
                                     talus_error *error)
{
    talus_terrain *const window = talus_window_begin(whole, place, error);
    if (!window)
        return NULL;
    const talus_region samples = place->samples;
    talus_region_copy(window->heights, samples, patch->heights, patch->samples, sizeof(float));
    for (int row = samples.row; patch->voids && row < samples.row + samples.height; row++)
        for (int column = samples.column; column < samples.column + samples.width; column++)
            if (patch->voids[talus_region_index(patch->samples, column, row)] &&
                !mark_void(window, talus_region_index(samples, column, row), error)) {
                talus_terrain_destroy(window);
                return NULL;
            }
    return talus_window_finish(window, whole, place, settings, error);
}

talus_terrain *talus_window_sampled(const talus_terrain *whole, const talus_window_place *place,
                                    talus_paged_settings settings, talus_window_sampler *sample,
                                    const void *user, talus_error *error)
{
    talus_terrain *const window = talus_window_begin(whole, place, error);
    if (!window)
        return NULL;
    window->exaggeration = settings.exaggeration;
    window->sea = settings.sea;
    window->void_mode = TALUS_VOIDS_HOLE;
    bool made = true;
    for (int row = 0; row < window->height; row++)
        for (int column = 0; made && column < window->width; column++) {
            const size_t number = talus_sample_number(window, column, row);
            made = !sample(user, column, row, &window->heights[number]) ||
                   mark_void(window, number, error);
        }
    if (!made || !talus_terrain_finish(window, whole->compute, error)) {
        talus_terrain_destroy(window);
        return NULL;
    }
    window->cell_x = whole->cell_x * place->step.x;
    window->cell_y = whole->cell_y * place->step.y;
    return window;
}

static void resample(const talus_patch *from, talus_vec2 step, talus_patch *to)
{
    const size_t width = (size_t)from->samples.width;
    for (int row = 0; row < from->samples.height; row++) {
        double u, v;
        const int j = talus_level_locate(from->last.row, from->level, row * step.y, &v);
        for (int column = 0; column < from->samples.width; column++) {
            const int i = talus_level_locate(from->last.column, from->level, column * step.x, &u);
            const size_t first = talus_region_index(from->samples, i, j);
            const size_t target = talus_region_index(from->samples, column, row);
            const float *const at = from->heights + first;
            to->heights[target] =
                talus_mixf(talus_mixf(at[0], at[1], (float)u),
                           talus_mixf(at[width], at[width + 1], (float)u), (float)v);
            if (to->voids)
                to->voids[target] = from->voids[first + (u > 0.5) + (v > 0.5) * width];
        }
    }
}

/* Moves the lowest and the highest sample that has data to the ends of the range. */
static void stretch_to(talus_patch *patch, float low, float high)
{
    float *const heights = patch->heights, *lowest = NULL, *highest = NULL;
    for (size_t i = 0; i < talus_region_size(patch->samples); i++) {
        heights[i] = talus_clampf(heights[i], low, high);
        if (patch->voids && patch->voids[i])
            continue;
        lowest = !lowest || heights[i] < *lowest ? &heights[i] : lowest;
        highest = !highest || heights[i] >= *highest ? &heights[i] : highest;
    }
    *(lowest != highest ? lowest : heights) = low;
    *(lowest != highest ? highest : heights + 1) = high;
}

talus_terrain *talus_window_of_level(const talus_terrain *whole, const talus_patch *level,
                                     talus_paged_settings settings, bool with_whole_range,
                                     talus_error *error)
{
    const talus_window_place place = talus_window_fitted(level->last, level->level, level->samples);
    const bool is_even = place.step.x == 1 << level->level && place.step.y == 1 << level->level;
    if (is_even && !with_whole_range)
        return talus_window_of_patch(whole, &place, level, settings, error);
    talus_patch even = talus_patch_over(level->last, level->level, level->area);
    talus_terrain *overview = NULL;
    if (talus_patch_allocate(&even, false, error) && talus_patch_copy(&even, level, error)) {
        if (!is_even)
            resample(level, place.step, &even);
        if (with_whole_range)
            stretch_to(&even, whole->min, whole->max);
        overview = talus_window_of_patch(whole, &place, &even, settings, error);
    }
    talus_patch_release(&even);
    return overview;
}
