#include "terrain/terrain.h"

#include "talus/load.h"
#include "util/error.h"
#include "util/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The heights, the pyramid and a bintree: a terrain that cannot be meshed is of no use. */
static const double BYTES_A_SAMPLE = 9;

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
    return talus_memory_suffices((double)(width * height) * BYTES_A_SAMPLE, error);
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
    if (!terrain->heights ||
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
        int sound = 0;
        for (int column = 0; column < region.width; column++)
            sound += is_height(heights[column]);
        for (int column = 0; sound < region.width && column < region.width; column++)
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

bool talus_terrain_finish(talus_terrain *terrain, talus_compute compute, talus_error *error)
{
    if (!is_cell(terrain->cell_x) || !is_cell(terrain->cell_y))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "cells of %g by %g are outside the range from %g to %g", terrain->cell_x,
                          terrain->cell_y, TALUS_MIN_CELL, TALUS_MAX_CELL);
    if (!check_heights(terrain->heights, talus_terrain_whole(terrain), error))
        return false;
    talus_pyramid_update(terrain, talus_terrain_whole(terrain), compute);
    return true;
}

talus_terrain *talus_terrain_create(const talus_terrain_desc *desc, talus_error *error)
{
    if (!desc || !desc->heights) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "a terrain needs heights");
        return NULL;
    }
    talus_terrain *const terrain = talus_terrain_begin(desc->width, desc->height, error);
    if (!terrain)
        return NULL;
    memcpy(terrain->heights, desc->heights, talus_sample_count(terrain) * sizeof(float));
    terrain->cell_x = desc->cell_x != 0 ? desc->cell_x : 1;
    terrain->cell_y = desc->cell_y != 0 ? desc->cell_y : terrain->cell_x;
    if (!talus_terrain_finish(terrain, (talus_compute){0}, error)) {
        talus_terrain_destroy(terrain);
        return NULL;
    }
    return terrain;
}

void talus_terrain_destroy(talus_terrain *terrain)
{
    if (!terrain)
        return;
    talus_pyramid_release(&terrain->pyramid);
    talus_image_release(&terrain->colours);
    free(terrain->voids);
    free(terrain->heights);
    free(terrain);
}

talus_terrain_info talus_terrain_describe(const talus_terrain *terrain)
{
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

talus_height_view talus_terrain_heights(const talus_terrain *terrain)
{
    if (!terrain)
        return (talus_height_view){0};
    return (talus_height_view){talus_terrain_whole(terrain), (size_t)terrain->width,
                               terrain->heights, terrain->voids};
}

bool talus_terrain_exaggerate(talus_terrain *terrain, double factor, talus_error *error)
{
    if (!(factor >= TALUS_MIN_EXAGGERATION && factor <= TALUS_MAX_EXAGGERATION))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the exaggeration must be from %g to %g",
                          TALUS_MIN_EXAGGERATION, TALUS_MAX_EXAGGERATION);
    terrain->exaggeration = factor;
    return true;
}

bool talus_terrain_edit(talus_terrain *terrain, talus_region region, const float *heights,
                        talus_error *error)
{
    if (!heights || region.column < 0 || region.row < 0 || region.width < 1 || region.height < 1 ||
        region.width > terrain->width - region.column ||
        region.height > terrain->height - region.row)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "an edit needs heights for a region inside the %dx%d terrain",
                          terrain->width, terrain->height);
    if (!check_heights(heights, region, error))
        return false;
    for (int row = region.row; row < region.row + region.height; row++, heights += region.width)
        memmove(terrain->heights + talus_sample_number(terrain, region.column, row), heights,
                (size_t)region.width * sizeof *heights);
    talus_pyramid_update(terrain, region, (talus_compute){0});
    talus_changes_add(&terrain->changes, region);
    return true;
}
