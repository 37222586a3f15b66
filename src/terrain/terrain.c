#include "terrain/terrain.h"

#include "math/scalar.h"
#include "terrain/sources.h"
#include "util/error.h"
#include "util/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool talus_terrain_size_fits(int64_t width, int64_t height, talus_error *error)
{
    if (width < 2 || height < 2)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "%" PRId64 "x%" PRId64 " is too small: a terrain needs 2x2 samples",
                          width, height);
    if (width > TALUS_MAX_SIDE || height > TALUS_MAX_SIDE || width * height > TALUS_MAX_SAMPLES)
        return talus_fail(error, TALUS_ERROR_LIMIT,
                          "%" PRId64 "x%" PRId64
                          " is past the limit of %d samples a side and %d in all",
                          width, height, TALUS_MAX_SIDE, TALUS_MAX_SAMPLES);
    return talus_memory_suffices((double)(width * height) * TALUS_BYTES_PER_SAMPLE, error);
}

talus_terrain *talus_terrain_begin(int64_t width, int64_t height, talus_error *error)
{
    if (!talus_terrain_size_fits(width, height, error))
        return NULL;
    talus_terrain *const terrain = talus_allocate(1, sizeof *terrain, error);
    if (!terrain)
        return NULL;
    *terrain = (talus_terrain){
        .width = (int)width, .height = (int)height, .cell_x = 1, .cell_y = 1, .exaggeration = 1};
    terrain->heights = talus_allocate(talus_sample_count(terrain), sizeof(float), error);
    terrain->sources = talus_sources_create(error);
    if (!terrain->heights || !terrain->sources ||
        !talus_pyramid_allocate(&terrain->pyramid, terrain->width, terrain->height, error)) {
        talus_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}

static bool is_height(float value)
{
    return fabsf(value) <= (float)TALUS_MAX_HEIGHT;
}

static bool check_heights(const float *heights, talus_region region, talus_error *error)
{
    for (int row = 0; row < region.height; row++, heights += region.width) {
        int valid = 0;
        for (int column = 0; column < region.width; column++)
            valid += is_height(heights[column]);
        for (int column = 0; valid < region.width && column < region.width; column++)
            if (!is_height(heights[column]))
                return talus_fail(
                    error, TALUS_ERROR_ARGUMENT,
                    "the height at column %d, row %d is %g; heights lie within %g of 0",
                    region.column + column, region.row + row, heights[column], TALUS_MAX_HEIGHT);
    }
    return true;
}

static bool is_cell(double size)
{
    return size >= TALUS_MIN_CELL && size <= TALUS_MAX_CELL;
}

static void update_derived(talus_terrain *terrain, talus_region region)
{
    const talus_height_view heights = talus_terrain_heights(terrain);
    talus_pyramid_update(&terrain->pyramid, &heights, region, terrain->compute);
    talus_holes_update(&terrain->holes, &heights, terrain->void_mode, region);
    const talus_range all = talus_pyramid_block(&terrain->pyramid, terrain->pyramid.top, 0, 0);
    terrain->min = all.low;
    terrain->max = all.high;
}

void talus_terrain_changed(talus_terrain *terrain, talus_region region)
{
    update_derived(terrain, region);
    talus_changes_add(&terrain->changes, region);
}

bool talus_terrain_check_cells(const talus_terrain *terrain, talus_error *error)
{
    if (!is_cell(terrain->cell_x) || !is_cell(terrain->cell_y))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "cells of %g by %g are outside the range from %g to %g", terrain->cell_x,
                          terrain->cell_y, TALUS_MIN_CELL, TALUS_MAX_CELL);
    return true;
}

bool talus_terrain_finish(talus_terrain *terrain, talus_compute compute, talus_error *error)
{
    if (!talus_terrain_check_cells(terrain, error) ||
        !check_heights(terrain->heights, talus_terrain_whole(terrain), error))
        return false;
    const talus_height_view heights = talus_terrain_heights(terrain);
    if (!talus_holes_create(&terrain->holes, &heights, error))
        return false;
    terrain->compute = compute;
    update_derived(terrain, talus_terrain_whole(terrain));
    return true;
}

talus_terrain *talus_terrain_create(const talus_terrain_desc *desc, talus_error *error)
{
    return talus_terrain_create_with(desc, (talus_compute){0}, error);
}

talus_terrain *talus_terrain_create_with(const talus_terrain_desc *desc, talus_compute compute,
                                         talus_error *error)
{
    if (!desc || !desc->heights) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "a terrain needs heights");
        return NULL;
    }
    talus_terrain *const terrain = talus_terrain_begin(desc->width, desc->height, error);
    if (!terrain)
        return NULL;
    memcpy(terrain->heights, desc->heights, talus_sample_count(terrain) * sizeof(float));
    terrain->unitless = desc->cell_x == 0;
    terrain->cell_x = desc->cell_x != 0 ? desc->cell_x : 1;
    terrain->cell_y = desc->cell_y != 0 ? desc->cell_y : terrain->cell_x;
    if (!talus_terrain_finish(terrain, compute, error)) {
        talus_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}

void talus_terrain_set_compute(talus_terrain *terrain, talus_compute compute)
{
    if (terrain)
        terrain->compute = compute;
}

void talus_terrain_destroy(talus_terrain *terrain)
{
    if (!terrain)
        return;
    talus_pyramid_release(&terrain->pyramid);
    talus_holes_release(&terrain->holes);
    free(terrain->saved_fill.voids);
    free(terrain->saved_fill.heights);
    talus_sources_destroy(terrain->sources);
    free(terrain->colours.pixels);
    free(terrain->voids);
    free(terrain->heights);
    free(terrain);
}

talus_terrain_info talus_terrain_describe(const talus_terrain *terrain)
{
    if (!terrain)
        return (talus_terrain_info){0};
    return (talus_terrain_info){
        .width = terrain->width,
        .height = terrain->height,
        .cell_x = terrain->cell_x,
        .cell_y = terrain->cell_y,
        .min = terrain->min,
        .max = terrain->max,
        .exaggeration = terrain->exaggeration,
        .voids = terrain->void_count,
        .heights = terrain->heights,
    };
}

bool talus_terrain_has_units(const talus_terrain *terrain)
{
    return terrain && !terrain->unitless;
}

talus_height_view talus_terrain_heights(const talus_terrain *terrain)
{
    if (!terrain)
        return (talus_height_view){0};
    return (talus_height_view){talus_terrain_whole(terrain), (size_t)terrain->width,
                               terrain->heights, terrain->voids};
}

talus_sources *talus_terrain_sources(const talus_terrain *terrain)
{
    return terrain ? terrain->sources : NULL;
}

bool talus_terrain_exaggerate(talus_terrain *terrain, double factor, talus_error *error)
{
    if (!talus_given(terrain, error))
        return false;
    if (!(factor >= TALUS_MIN_EXAGGERATION && factor <= TALUS_MAX_EXAGGERATION))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the exaggeration must be from %g to %g",
                          TALUS_MIN_EXAGGERATION, TALUS_MAX_EXAGGERATION);
    terrain->exaggeration = factor;
    return true;
}

talus_vec3 talus_terrain_extent(const talus_terrain *terrain)
{
    if (!terrain)
        return (talus_vec3){0};
    return (talus_vec3){(terrain->width - 1) * terrain->cell_x,
                        (terrain->height - 1) * terrain->cell_y,
                        ((double)terrain->max - terrain->min) * terrain->exaggeration};
}

talus_vec3 talus_terrain_to_grid(const talus_terrain *terrain, talus_vec3 world)
{
    return terrain ? talus_world_to_grid(terrain, world) : (talus_vec3){0};
}

talus_vec3 talus_terrain_to_world(const talus_terrain *terrain, talus_vec3 grid)
{
    return terrain ? talus_grid_to_world(terrain, grid) : (talus_vec3){0};
}

talus_range talus_terrain_bounds(const talus_terrain *terrain, talus_region region)
{
    if (!terrain)
        return (talus_range){0};
    /* The cells between the region's samples, or one beside them. Doubles cannot overflow. */
    const int west = talus_clampi(region.column, 0, terrain->width - 2);
    const int north = talus_clampi(region.row, 0, terrain->height - 2);
    const double east = talus_clamp(region.column - 2.0 + region.width, west, terrain->width - 2);
    const double south = talus_clamp(region.row - 2.0 + region.height, north, terrain->height - 2);
    return talus_pyramid_bounds(&terrain->pyramid, west, north, (int)east, (int)south);
}

static void clear_void_marks(talus_terrain *terrain, talus_region region, const float *heights,
                             talus_edit_extent extent)
{
    for (int row = region.row; row < region.row + region.height; row++)
        for (int column = region.column; column < region.column + region.width; column++) {
            const size_t number = talus_sample_number(terrain, column, row);
            const uint8_t mark = (uint8_t)(terrain->voids[number / 8] & 1U << number % 8);
            const bool changed = *heights++ != terrain->heights[number];
            if (mark && (changed || extent == TALUS_EDIT_WHOLE_REGION)) {
                terrain->voids[number / 8] ^= mark;
                terrain->void_count--;
            }
        }
}

bool talus_terrain_edit(talus_terrain *terrain, talus_region region, const float *heights,
                        talus_error *error)
{
    return talus_given(terrain, error) &&
           talus_terrain_replace(terrain, region, heights, TALUS_EDIT_WHOLE_REGION, error);
}

bool talus_terrain_replace(talus_terrain *terrain, talus_region region, const float *heights,
                           talus_edit_extent extent, talus_error *error)
{
    if (!heights || region.column < 0 || region.row < 0 || region.width < 1 || region.height < 1 ||
        region.width > terrain->width - region.column ||
        region.height > terrain->height - region.row)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "an edit needs heights for a region inside the %dx%d terrain",
                          terrain->width, terrain->height);
    if (!check_heights(heights, region, error))
        return false;
    if (terrain->voids)
        clear_void_marks(terrain, region, heights, extent);
    for (int row = region.row; row < region.row + region.height; row++, heights += region.width)
        memmove(terrain->heights + talus_sample_number(terrain, region.column, row), heights,
                (size_t)region.width * sizeof *heights);
    talus_terrain_changed(terrain, region);
    return true;
}

uint64_t talus_terrain_revision(const talus_terrain *terrain)
{
    return terrain ? terrain->changes.revision : 0;
}

bool talus_terrain_next_edit(const talus_terrain *terrain, uint64_t *revision, talus_region *region)
{
    return terrain && revision && region &&
           talus_changes_next(&terrain->changes, revision, talus_terrain_whole(terrain), region);
}
