#include "terrain/holes.h"

#include "math/scalar.h"
#include "terrain/large_voids.h"
#include "util/bits.h"
#include "util/memory.h"

#include <stdlib.h>

enum { BLOCK = 32 }; /* cells a side, and the bits of a word */
enum { HAS_HOLES = 1, HAS_GROUND = 2 };

/* Cells from (west, north) up to (east, south), which are left out. */
typedef struct box {
    int west, north, east, south;
} box;

bool talus_holes_create(talus_holes *holes, const talus_height_view *view, talus_error *error)
{
    if (!view->voids)
        return true;
    holes->columns = view->region.width - 1;
    holes->rows = view->region.height - 1;
    holes->stride = (size_t)(holes->columns + BLOCK - 1) / BLOCK;
    const size_t rows = (size_t)holes->rows;
    holes->words = talus_allocate(holes->stride * rows, sizeof *holes->words, error);
    holes->blocks = talus_allocate(holes->stride * ((rows + BLOCK - 1) / BLOCK), 1, error);
    holes->large_voids = talus_large_voids_find(view, view->region, 0, error);
    return holes->words && holes->blocks && holes->large_voids;
}

void talus_holes_release(talus_holes *holes)
{
    free(holes->large_voids);
    free(holes->words);
    free(holes->blocks);
}

static box clip_to_cells(const talus_holes *holes, talus_region cells)
{
    /* Doubles cannot overflow. */
    return (box){talus_maxi(cells.column, 0), talus_maxi(cells.row, 0),
                 (int)talus_clamp((double)cells.column + cells.width, 0, holes->columns),
                 (int)talus_clamp((double)cells.row + cells.height, 0, holes->rows)};
}

static box clip_to_block(box cells, int i, int j)
{
    return (box){talus_maxi(cells.west, i * BLOCK), talus_maxi(cells.north, j * BLOCK),
                 talus_mini(cells.east, (i + 1) * BLOCK), talus_mini(cells.south, (j + 1) * BLOCK)};
}

/* The bits that a box within one block has in each of its words. */
static uint32_t column_mask(box cells)
{
    return UINT32_MAX >> (BLOCK - (cells.east - cells.west)) << cells.west % BLOCK;
}

static uint32_t *word_at(const talus_holes *holes, int column, int row)
{
    return holes->words + (size_t)row * holes->stride + (size_t)column / BLOCK;
}

static uint8_t *block_at(const talus_holes *holes, int i, int j)
{
    return holes->blocks + (size_t)j * holes->stride + (size_t)i;
}

/* What a box within one block has. */
static uint8_t scan(const talus_holes *holes, box cells)
{
    uint32_t any = 0, all = UINT32_MAX;
    for (int row = cells.north; row < cells.south; row++) {
        any |= *word_at(holes, cells.west, row);
        all &= *word_at(holes, cells.west, row);
    }
    const uint32_t mask = column_mask(cells);
    return (any & mask ? HAS_HOLES : 0) | (~all & mask ? HAS_GROUND : 0);
}

/* `voids` has a bit for each sample that makes the cells round it holes. It may be NULL. */
static void update_block(talus_holes *holes, const talus_height_view *view, const uint8_t *voids,
                         int i, int j)
{
    const box cells = clip_to_block((box){0, 0, holes->columns, holes->rows}, i, j);
    const size_t count = view->stride * (size_t)view->region.height;
    for (int row = cells.north; row < cells.south; row++) {
        const size_t first = talus_height_index(view, cells.west, row);
        const uint64_t corners = voids ? talus_bits_from(voids, count, first) |
                                             talus_bits_from(voids, count, first + view->stride)
                                       : 0;
        *word_at(holes, cells.west, row) = (uint32_t)(corners | corners >> 1) & column_mask(cells);
    }
    uint8_t *const block = block_at(holes, i, j);
    holes->blocks_with_holes -= *block & HAS_HOLES;
    *block = scan(holes, cells);
    holes->blocks_with_holes += *block & HAS_HOLES;
}

const uint8_t *talus_holes_hidden(const talus_holes *holes, const uint8_t *voids,
                                  talus_void_mode mode)
{
    if (mode == TALUS_VOIDS_AUTO)
        return holes->large_voids;
    return mode == TALUS_VOIDS_HOLE ? voids : NULL;
}

void talus_holes_update(talus_holes *holes, const talus_height_view *view, talus_void_mode mode,
                        talus_region samples)
{
    if (!holes->words)
        return;
    for (int row = samples.row; row < samples.row + samples.height; row++) {
        const size_t first = talus_height_index(view, samples.column, row);
        for (size_t byte = first / 8; byte <= (first + (size_t)samples.width - 1) / 8; byte++)
            holes->large_voids[byte] &= view->voids ? view->voids[byte] : 0;
    }
    const uint8_t *const voids = talus_holes_hidden(holes, view->voids, mode);
    const box cells = clip_to_cells(holes, (talus_region){samples.column - 1, samples.row - 1,
                                                          samples.width + 1, samples.height + 1});
    for (int j = cells.north / BLOCK; j * BLOCK < cells.south; j++)
        for (int i = cells.west / BLOCK; i * BLOCK < cells.east; i++)
            update_block(holes, view, voids, i, j);
}

talus_hole_share talus_holes_in(const talus_holes *holes, talus_region cells)
{
    const box all = clip_to_cells(holes, cells);
    if (all.west >= all.east || all.north >= all.south)
        return TALUS_NO_HOLES;
    int found = 0;
    for (int j = all.north / BLOCK; j * BLOCK < all.south; j++)
        for (int i = all.west / BLOCK; i * BLOCK < all.east; i++) {
            const uint8_t block = *block_at(holes, i, j);
            found |=
                block == (HAS_HOLES | HAS_GROUND) ? scan(holes, clip_to_block(all, i, j)) : block;
            if (found == (HAS_HOLES | HAS_GROUND))
                return TALUS_SOME_HOLES;
        }
    return found == HAS_HOLES ? TALUS_ONLY_HOLES : TALUS_NO_HOLES;
}
