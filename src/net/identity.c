/* Computes a terrain's 64-bit hash. Sample i, as the bits of a float, is mixed into chain i % 4,
 * and then the chains are mixed into one.
 *
 * mix() is one-to-one in each argument, so a change to any one height changes the hash. The hash is
 * part of protocol 1: two releases can play together only while it stays exactly this. */
#include "net/identity.h"

#include "util/error.h"

#include <string.h>

enum { CHAINS = 4 }; /* independent, so that the processor can overlap their multiplications */

static uint64_t mix(uint64_t hash, uint64_t bits)
{
    hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

static uint32_t bits_of(float height)
{
    const float canonical = height + 0.0F; /* turns -0 into 0 */
    uint32_t bits;
    memcpy(&bits, &canonical, sizeof bits);
    return bits;
}

talus_identity talus_identity_of(const talus_shared_world *world)
{
    const talus_height_view heights = talus_terrain_heights(world->terrain);
    uint64_t chains[CHAINS] = {1, 2, 3, 4};
    size_t i = 0;
    for (int row = 0; row < world->rows; row++)
        for (int column = 0; column < world->columns; column++, i++)
            chains[i % CHAINS] =
                mix(chains[i % CHAINS], bits_of(talus_height_at(&heights, column, row)));
    uint64_t hash = 0;
    for (int chain = 0; chain < CHAINS; chain++)
        hash = mix(hash, chains[chain]);
    return (talus_identity){(uint16_t)world->columns, (uint16_t)world->rows, (float)world->cell_x,
                            (float)world->cell_y, hash};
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
    if (own->hash != servers->hash)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the server's terrain is of the same size, but has other heights");
    return true;
}
