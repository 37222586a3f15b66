#include "terrain/export/print.h"

#include "math/scalar.h"
#include "talus/export.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

/* In millimetres. Under a thinner base, a slicer could not tell the ground from the floor. */
static const double MIN_BASE = 1e-3;

static bool is_cut_away(const talus_terrain *terrain, int column, int row, int width, int height)
{
    return talus_terrain_holes_in(terrain, TALUS_HOLES_CUT,
                                  (talus_region){column, row, width, height}) == TALUS_ONLY_HOLES;
}

bool talus_print_fit(talus_print *print, const talus_terrain *terrain, double width, double base,
                     talus_error *error)
{
    if (!(width >= TALUS_MIN_PRINT_WIDTH && width <= TALUS_MAX_PRINT_WIDTH))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a print must be from %g to %g mm wide",
                          TALUS_MIN_PRINT_WIDTH, TALUS_MAX_PRINT_WIDTH);
    if (!(base >= MIN_BASE && base <= TALUS_MAX_PRINT_WIDTH))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "a print's base must be from %g to %g mm thick", MIN_BASE,
                          TALUS_MAX_PRINT_WIDTH);
    const int columns = terrain->width - 1, rows = terrain->height - 1;
    if (is_cut_away(terrain, 0, 0, columns, rows))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "every cell is a hole");
    int west = 0, east = columns, south = rows;
    while (is_cut_away(terrain, west, 0, 1, rows))
        west++;
    while (is_cut_away(terrain, east - 1, 0, 1, rows))
        east--;
    while (is_cut_away(terrain, 0, south - 1, columns, 1))
        south--;
    *print = (talus_print){terrain, west, south, width / ((east - west) * terrain->cell_x), base};
    return true;
}

double talus_print_height_scale(const talus_print *print)
{
    return print->scale * print->terrain->exaggeration;
}

/* The most that two neighbouring samples differ by. */
static float steepest_step(const talus_terrain *terrain)
{
    if (!terrain->heights) /* a paged terrain's frame */
        return terrain->max - terrain->min;
    float steepest = 0;
    for (int row = 0; row < terrain->height; row++) {
        const float *const line = terrain->heights + talus_sample_number(terrain, 0, row);
        const float *const north = row > 0 ? line - terrain->width : line;
        steepest = talus_maxf(steepest, fabsf(line[0] - north[0]));
#pragma omp simd reduction(max : steepest)
        for (int i = 1; i < terrain->width; i++)
            steepest = talus_maxf(
                steepest, talus_maxf(fabsf(line[i] - line[i - 1]), fabsf(line[i] - north[i])));
    }
    return steepest;
}

double talus_print_tolerance(const talus_print *print, double millimetres)
{
    const talus_terrain *const terrain = print->terrain;
    const double scale = talus_print_height_scale(print), asked = millimetres / scale;
    const double relief = (double)terrain->max - terrain->min;
    /* Rounding moves a vertex up or down, and also sideways, which counts on a slope. */
    const double slope = steepest_step(terrain) + 2 * talus_min(asked, relief);
    const double rounding =
        0x1p-23 * (relief + print->base / scale + slope * (terrain->width + terrain->height));
    return talus_max(asked - rounding, 0);
}

float *talus_print_positions(const talus_print *print, const talus_arrays *arrays,
                             talus_error *error)
{
    const talus_terrain *const terrain = print->terrain;
    const double height_scale = talus_print_height_scale(print);
    float *const positions = talus_allocate(arrays->vertex_count, 3 * sizeof(float), error);
    for (size_t i = 0; positions && i < arrays->vertex_count; i++) {
        const int sample = (int)arrays->samples[i];
        const int column = sample % terrain->width, row = sample / terrain->width;
        const double height = (double)terrain->heights[sample] - terrain->min;
        positions[3 * i] = (float)((column - print->west) * terrain->cell_x * print->scale);
        positions[3 * i + 1] = (float)((print->south - row) * terrain->cell_y * print->scale);
        positions[3 * i + 2] = (float)(print->base + height * height_scale);
    }
    return positions;
}

talus_drape talus_print_drape(const talus_print *print, talus_drape drape)
{
    const talus_vec3 origin =
        talus_grid_to_world(print->terrain, (talus_vec3){print->west, print->south, 0});
    return (talus_drape){
        drape.image, (drape.west - origin.x) * print->scale, (drape.east - origin.x) * print->scale,
        (drape.south - origin.y) * print->scale, (drape.north - origin.y) * print->scale};
}
