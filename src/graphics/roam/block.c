#include "graphics/roam/block.h"

#include "graphics/roam/paged_bounds.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

/* So that the halves of all diamonds can be numbered in 32 bits. */
static const size_t MAX_BLOCKS = UINT32_MAX / (2 * TALUS_BLOCK_DIAMONDS);

/* From a centre to the corner in a direction. A cell's corners are at offsets 0 and 1. */
static talus_point corner_towards(const talus_shape *shape, int level, talus_point direction)
{
    const int radius = talus_level_radius(shape, level);
    const int32_t offsets[] = {-radius, 0, radius ? radius : 1};
    return (talus_point){offsets[direction.x + 1], offsets[direction.y + 1]};
}

/* `level` is the children's. The apex of a child's half is its parent's centre. */
static talus_child_geometry child_geometry_of(const talus_shape *shape, int level)
{
    talus_child_geometry children;
    talus_point apex = {-1, talus_level_is_axis_aligned(level)};
    for (int k = 0; k < TALUS_CHILDREN; k++, apex = talus_point_turn(apex)) {
        const talus_point end = talus_point_turn(apex);
        const talus_point directions[] = {end, {-end.x, -end.y}, apex};
        for (int i = 0; i < 3; i++) {
            children.corners[k][i] = corner_towards(shape, level, directions[i]);
            children.steps[k].corners[i] = talus_point_number(shape, children.corners[k][i]);
        }
        children.x[k] = -children.corners[k][2].x;
        children.y[k] = -children.corners[k][2].y;
    }
    return children;
}

static bool reserve(talus_blocks *blocks, size_t count, talus_error *error)
{
    size_t same_capacity = blocks->capacity;
    return talus_reserve(&blocks->all, &same_capacity, count, sizeof *blocks->all, error) &&
           talus_reserve_small_pages(&blocks->data, &blocks->capacity, count, sizeof *blocks->data,
                                     error);
}

bool talus_blocks_open(talus_blocks *blocks, const talus_bintree *tree, size_t capacity,
                       talus_error *error)
{
    const talus_shape *const shape = &tree->shape;
    *blocks = (talus_blocks){.tree = tree, .count = 1};
    for (int level = 0; level <= shape->levels; level++) {
        blocks->levels[level].children = child_geometry_of(shape, level);
        blocks->levels[level].shift = talus_level_shift(shape, level);
    }
    return talus_directory_open(&blocks->directory, tree, error) &&
           reserve(blocks, capacity + 1, error);
}

void talus_blocks_release(talus_blocks *blocks)
{
    for (size_t level = 0; level < TALUS_COUNT(blocks->levels); level++)
        free(blocks->levels[level].groups);
    free(blocks->all);
    free(blocks->data);
    talus_directory_release(&blocks->directory);
    *blocks = (talus_blocks){0};
}

/* The valid diamonds are a rectangle from diamond 0. The product copies one row's bits to each row.
 */
static talus_mask valid_diamonds(const talus_shape *shape, const talus_block *block)
{
    const int overhang = talus_level_radius(shape, block->level) - 1;
    const int last_column = (shape->last.x + overhang - block->origin.x) >> block->shift;
    const int last_row = (shape->last.y + overhang - block->origin.y) >> block->shift;
    const talus_mask row = 0xffU >> talus_maxi(TALUS_BLOCK_SIDE - 1 - last_column, 0);
    return row * (UINT64_C(0x0101010101010101) >>
                  TALUS_BLOCK_SIDE * talus_maxi(TALUS_BLOCK_SIDE - 1 - last_row, 0));
}

static TALUS_INLINE void set_bounds(talus_block_data *data, uint32_t index, talus_bounds bounds)
{
    data->errors[index] = bounds.error;
    data->lows[index] = bounds.low;
    data->highs[index] = bounds.high;
}

static TALUS_INLINE void load_packed(const talus_blocks *blocks, const talus_block *block,
                                     talus_block_data *restrict data)
{
    const talus_bintree *const tree = blocks->tree;
    const talus_level_layout *const layout = &tree->levels[block->level];
    const talus_packed_bounds *restrict row =
        &tree->packed[talus_packed_index(layout, block->origin)];
    const ptrdiff_t south = (ptrdiff_t)layout->columns << block->level % 2;
    talus_packed_bounds packed[TALUS_BLOCK_DIAMONDS];
    for (int first = 0; first < TALUS_BLOCK_DIAMONDS; first += TALUS_BLOCK_SIDE)
        memcpy(packed + first, row + south * (first / TALUS_BLOCK_SIDE),
               TALUS_BLOCK_SIDE * sizeof *packed);
    for (uint32_t index = 0; index < TALUS_BLOCK_DIAMONDS; index++)
        set_bounds(data, index, talus_unpack_bounds(tree, packed[index]));
}

static TALUS_INLINE void load_finest(const talus_blocks *blocks, const talus_block *block,
                                     talus_block_data *restrict data, ptrdiff_t along,
                                     ptrdiff_t across)
{
    const talus_height_view *const heights = &blocks->tree->heights;
    const float water_level = blocks->tree->water_level;
    for (uint32_t first = 0; first < TALUS_BLOCK_DIAMONDS; first += TALUS_BLOCK_SIDE) {
        const talus_point start = talus_block_centre(block, first);
        const float *restrict row = talus_heights_from(heights, start.x, start.y);
#pragma omp simd
        for (size_t i = 0; i < TALUS_BLOCK_SIDE; i++)
            set_bounds(
                data, first + (uint32_t)i,
                talus_up_to_water(talus_finest_bounds(row + 2 * i, along, across), water_level));
    }
}

/* A block lies in one page, but its first column or row can be on the edge of another too. */
static TALUS_INLINE void load_paged(const talus_blocks *blocks, const talus_block *block,
                                    talus_block_data *restrict data)
{
    const talus_bintree *const tree = blocks->tree;
    const int level = talus_page_level(&tree->shape, block->level);
    const int x = block->origin.x >> level, y = block->origin.y >> level;
    const int column = x % TALUS_PAGE_CELLS, row = y % TALUS_PAGE_CELLS;
    const talus_page_key key = {level, x >> TALUS_PAGE_SHIFT, y >> TALUS_PAGE_SHIFT};
    const talus_page_view page = talus_page_view_of(tree, key);
    const int first = talus_page_bounds_index(column, row);
    for (int south = 0; south < TALUS_BLOCK_SIDE; south++)
        for (int east = 0; east < TALUS_BLOCK_SIDE; east++)
            set_bounds(data, (uint32_t)(south * TALUS_BLOCK_SIDE + east),
                       talus_bounds_from_page(
                           *talus_page_view_at(page, first + south * TALUS_LATTICE_SIDE + east),
                           page.in_memory, tree->water_level));
    const talus_page_key neighbour = {level, key.i - (column == 0), key.j - (row == 0)};
    if (!page.in_memory || (column && row) || talus_pages_find(tree->paged, neighbour))
        return;
    for (int i = 0; i < TALUS_BLOCK_SIDE; i++) {
        float *const error = &data->errors[row == 0 ? i : i * TALUS_BLOCK_SIDE];
        *error = talus_unavailable(*error);
    }
}

/* Invalid diamonds get the bounds of diamond 0, which is valid, so that they do not widen the
 * block's range of heights. */
static void load_boundary(const talus_blocks *blocks, const talus_block *block,
                          talus_block_data *data)
{
    for (uint32_t index = 0; index < TALUS_BLOCK_DIAMONDS; index++) {
        const talus_point centre = talus_block_centre(block, block->valid >> index & 1 ? index : 0);
        set_bounds(data, index, talus_diamond_bounds(blocks->tree, block->level, centre));
    }
}

/* Copies the diamonds' bounds from the bintree, and finds the block's range of heights. */
static TALUS_INLINE void load(const talus_blocks *blocks, const talus_block *block)
{
    const talus_bintree *const tree = blocks->tree;
    talus_block_data *const data = &blocks->data[block - blocks->all];
    const ptrdiff_t south = (ptrdiff_t)tree->heights.stride;
    if (!block->interior)
        load_boundary(blocks, block, data);
    else if (tree->paged)
        load_paged(blocks, block, data);
    else if (block->level < tree->shape.levels - 1)
        load_packed(blocks, block, data);
    else if (block->origin.x % 2)
        load_finest(blocks, block, data, 1, south);
    else
        load_finest(blocks, block, data, south, 1);
    float low = INFINITY, high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int index = 0; index < TALUS_BLOCK_DIAMONDS; index++) {
        low = talus_minf(low, data->lows[index]);
        high = talus_maxf(high, data->highs[index]);
    }
    talus_block_bounds *const group = talus_group_of(blocks, block);
    group->low[block->position % TALUS_GROUP_BLOCKS] = low;
    group->high[block->position % TALUS_GROUP_BLOCKS] = high;
    talus_block_mark_changed(blocks, block);
}

static TALUS_AVX2 void load_avx2(const talus_blocks *blocks, const talus_block *block)
{
    load(blocks, block);
}

static void load_bounds(const talus_blocks *blocks, const talus_block *block)
{
    if (talus_use_avx2(blocks->tree->compute))
        load_avx2(blocks, block);
    else
        load(blocks, block);
}

void talus_blocks_reload(talus_blocks *blocks)
{
    for (int level = 0; level < blocks->tree->shape.levels; level++)
        for (size_t i = 0; i < blocks->levels[level].count; i++)
            load_bounds(blocks, &blocks->all[talus_level_block(&blocks->levels[level], i)]);
}

static void reload_page(talus_blocks *blocks, talus_page_key key)
{
    /* From a square's north-west corner to the centres of its diamond, and of those on its edges.
     */
    static const talus_point LATTICES[] = {{1, 1}, {1, 0}, {0, 1}};
    enum { STEP = 2 * TALUS_BLOCK_SIDE }; /* a block's side, in the page's cells */
    for (int row = 0; row <= TALUS_PAGE_CELLS; row += STEP)
        for (int column = 0; column <= TALUS_PAGE_CELLS; column += STEP)
            for (size_t k = 0; k < TALUS_COUNT(LATTICES); k++) {
                const talus_point origin = {
                    (key.i * TALUS_PAGE_CELLS + column + LATTICES[k].x) << key.level,
                    (key.j * TALUS_PAGE_CELLS + row + LATTICES[k].y) << key.level};
                const talus_block_id id = talus_directory_find(
                    &blocks->directory, talus_diamond_level(&blocks->tree->shape, origin), origin);
                if (id)
                    load_bounds(blocks, &blocks->all[id]);
            }
}

void talus_blocks_follow_pages(talus_blocks *blocks)
{
    const talus_paged *const paged = blocks->tree->paged;
    for (talus_page_key key; paged && talus_pages_next_change(paged, &blocks->page_revision, &key);)
        if (key.level < 0)
            talus_blocks_reload(blocks);
        else
            reload_page(blocks, key);
}

/* A block is freed only when none of its triangles is drawn, so a reused one's slots are all
 * TALUS_NO_SLOT already. */
static talus_block_id take_free(talus_blocks *blocks, talus_error *error)
{
    const talus_block_id id = blocks->first_free;
    if (id) {
        blocks->first_free = blocks->all[id].position;
        return id;
    }
    if (blocks->count == MAX_BLOCKS)
        return talus_fail(error, TALUS_ERROR_MEMORY, "too many triangles for the priority queue");
    if (!reserve(blocks, blocks->count + 1, error))
        return 0;
    for (int i = 0; i < 2 * TALUS_BLOCK_DIAMONDS; i++)
        blocks->data[blocks->count].slots[i] = TALUS_NO_SLOT;
    return (talus_block_id)blocks->count++;
}

/* Makes room for one more block on a level. */
static bool extend(talus_block_level *on_level, talus_error *error)
{
    const size_t last_group = on_level->count / TALUS_GROUP_BLOCKS;
    if (on_level->count % TALUS_GROUP_BLOCKS)
        return true;
    if (!talus_reserve(&on_level->groups, &on_level->group_capacity, last_group + 1,
                       sizeof *on_level->groups, error))
        return false;
    /* The bounds tests read whole groups, and mask out the unused positions afterwards. */
    memset(&on_level->groups[last_group], 0, sizeof *on_level->groups);
    return true;
}

talus_block_id talus_blocks_add(talus_blocks *blocks, int level, talus_point centre,
                                talus_error *error)
{
    const talus_shape *const shape = &blocks->tree->shape;
    talus_block_level *const on_level = &blocks->levels[level];
    const talus_block_id id = extend(on_level, error) ? take_free(blocks, error) : 0;
    if (!id || !talus_directory_add(&blocks->directory, level, centre, id, error))
        return 0;
    const int32_t across = (TALUS_BLOCK_SIDE - 1) << on_level->shift;
    const talus_point origin = talus_block_origin(on_level->shift, centre);
    const talus_point last = {centre.x | across, centre.y | across};
    const int margin = talus_maxi(talus_level_radius(shape, level), 1);
    talus_block *const block = &blocks->all[id];
    *block = (talus_block){
        .origin = origin,
        .first_sample = talus_point_number(shape, origin),
        .position = (uint32_t)on_level->count++,
        .level = (uint8_t)level,
        .lattice = (uint8_t)talus_lattice_of(level, on_level->shift, centre),
        .shift = (uint8_t)on_level->shift,
        .interior =
            talus_is_interior(shape, origin, margin) && talus_is_interior(shape, last, margin),
    };
    block->valid = valid_diamonds(shape, block);

    talus_block_bounds *const group = talus_group_of(blocks, block);
    const size_t at = block->position % TALUS_GROUP_BLOCKS;
    group->ids[at] = id;
    group->x[at] = (float)origin.x;
    group->y[at] = (float)origin.y;
    group->in_frustum[at] = TALUS_OUTSIDE_FRUSTUM;
    /* Cells are not culled: they are in the mesh only under a split parent, which is visible. */
    if (level == shape->levels)
        block->visible = block->valid;
    else
        load_bounds(blocks, block);
    return id;
}

/* The level's last block moves into its position. */
void talus_blocks_remove(talus_blocks *blocks, talus_block_id id)
{
    talus_block *const block = &blocks->all[id];
    talus_block_level *const on_level = &blocks->levels[block->level];
    on_level->count--;
    const talus_block_bounds *const last = &on_level->groups[on_level->count / TALUS_GROUP_BLOCKS];
    talus_block_bounds *const group = talus_group_of(blocks, block);
    const size_t from = on_level->count % TALUS_GROUP_BLOCKS,
                 to = block->position % TALUS_GROUP_BLOCKS;
    group->ids[to] = last->ids[from];
    group->x[to] = last->x[from];
    group->y[to] = last->y[from];
    group->low[to] = last->low[from];
    group->high[to] = last->high[from];
    group->in_frustum[to] = last->in_frustum[from];
    group->max_leaf_error[to] = INFINITY;
    blocks->all[group->ids[to]].position = block->position;

    talus_directory_remove(&blocks->directory, block->level, block->origin);
    block->is_free = true;
    block->position = blocks->first_free;
    blocks->first_free = id;
}
