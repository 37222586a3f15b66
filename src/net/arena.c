#include "net/arena.h"

#include "math/scalar.h"
#include "util/error.h"

#include <stdlib.h>
#include <string.h>

enum { DIGEST_LANES = 4 }; /* independent chains, for the processor to overlap */

talus_arena talus_arena_of(const talus_terrain *terrain)
{
    talus_arena arena = {.terrain = *terrain};
    arena.terrain.exaggeration = 1;
    const talus_vec3 extent = talus_terrain_extent(&arena.terrain);
    arena.side = talus_max(extent.x, extent.y);
    /* Elevations travel as floats, whose steps must stay far smaller than the beacon. */
    const double resolvable = 1e-3 * talus_maxf(fabsf(terrain->min), fabsf(terrain->max));
    arena.tall = talus_max(arena.side, talus_max(extent.z, resolvable));
    return arena;
}

talus_vec3 talus_arena_to_cells(const talus_arena *arena, talus_vec3 position)
{
    return (talus_vec3){position.x / arena->terrain.cell_x, position.y / arena->terrain.cell_y,
                        position.z};
}

talus_vec3 talus_arena_from_cells(const talus_arena *arena, talus_vec3 cells)
{
    return (talus_vec3){cells.x * arena->terrain.cell_x, cells.y * arena->terrain.cell_y, cells.z};
}

static int cell_at(double coordinate, int samples)
{
    return (int)talus_clamp(coordinate, 0, samples - 2);
}

double talus_arena_ceiling(const talus_arena *arena, talus_vec3 from, talus_vec3 to)
{
    const talus_terrain *const terrain = &arena->terrain;
    const talus_vec3 a = talus_world_to_grid(terrain, from), b = talus_world_to_grid(terrain, to);
    const int columns[] = {cell_at(a.x, terrain->width), cell_at(b.x, terrain->width)};
    const int rows[] = {cell_at(a.y, terrain->height), cell_at(b.y, terrain->height)};
    const int span = talus_maxi(abs(columns[0] - columns[1]), abs(rows[0] - rows[1]));
    int level = TALUS_PYRAMID_FINEST;
    while (span > 1 << level)
        level++;
    /* At this level the ends are in the same block or in neighbours. */
    float highest = terrain->min;
    for (int corner = 0; corner < 4; corner++) {
        const talus_range block = talus_pyramid_block(
            &terrain->pyramid, level, columns[corner % 2] >> level, rows[corner / 2] >> level);
        highest = talus_maxf(highest, block.high);
    }
    return highest;
}

static uint64_t stir(uint64_t digest, uint64_t bits)
{
    digest = (digest ^ bits) * 0x9e3779b97f4a7c15U;
    return digest ^ digest >> 32;
}

static uint32_t bits_of(float height)
{
    const float unsigned_zero = height + 0.0F;
    uint32_t bits;
    memcpy(&bits, &unsigned_zero, sizeof bits);
    return bits;
}

talus_identity talus_arena_identify(const talus_arena *arena)
{
    const talus_terrain *const terrain = &arena->terrain;
    const size_t count = talus_sample_count(terrain);
    uint64_t lanes[DIGEST_LANES] = {1, 2, 3, 4};
    for (size_t i = 0; i < count; i++)
        lanes[i % DIGEST_LANES] = stir(lanes[i % DIGEST_LANES], bits_of(terrain->heights[i]));
    uint64_t digest = 0;
    for (int lane = 0; lane < DIGEST_LANES; lane++)
        digest = stir(digest, lanes[lane]);
    return (talus_identity){(uint16_t)terrain->width, (uint16_t)terrain->height,
                            (float)terrain->cell_x, (float)terrain->cell_y, digest};
}

bool talus_identity_check(const talus_identity *own, const talus_identity *servers,
                          talus_error *error)
{
    if (own->width != servers->width || own->height != servers->height)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the server's terrain has %dx%d samples, and this one %dx%d",
                          servers->width, servers->height, own->width, own->height);
    if (own->cell_x != servers->cell_x || own->cell_y != servers->cell_y)
        return talus_fail(
            error, TALUS_ERROR_ARGUMENT,
            "the server's terrain has cells of %.8g by %.8g, and this one %.8g by %.8g",
            servers->cell_x, servers->cell_y, own->cell_x, own->cell_y);
    if (own->digest != servers->digest)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the server's terrain is of the same size, but has other heights");
    return true;
}
