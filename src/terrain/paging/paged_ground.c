#include "terrain/paging/paged_ground.h"

#include "terrain/facet.h"
#include "terrain/paging/paged_ray.h"
#include "terrain/paging/pages.h"

#include <stdlib.h>

/* A point in columns and rows of level 0, and the cell that holds it. */
typedef struct grid_point {
    talus_vec2 at;
    int column, row;
} grid_point;

static grid_point nearest_point(const talus_paged *paged, double column, double row)
{
    const talus_last_sample last = talus_paged_last(paged);
    const talus_vec2 at = {talus_clamp(column, 0, last.column), talus_clamp(row, 0, last.row)};
    return (grid_point){at, talus_mini((int)at.x, last.column - 1),
                        talus_mini((int)at.y, last.row - 1)};
}

static grid_point point_of_world(const talus_paged *paged, double x, double y)
{
    return nearest_point(paged, talus_column_at(&paged->whole, x), talus_row_at(&paged->whole, y));
}

static talus_page_key key_at(grid_point point, int level)
{
    const int shift = level + TALUS_PAGE_SHIFT;
    return (talus_page_key){level, point.column >> shift, point.row >> shift};
}

/* A page is the finest at least over the quarter that holds the point. */
static talus_ground_piece piece_of(const talus_page *page, grid_point point)
{
    const talus_page_key part = key_at(point, talus_maxi(page->key.level - 1, 0));
    return (talus_ground_piece){
        page->heights, page->key.level,
        talus_area_finer((talus_region){part.i, part.j, 1, 1}, part.level + TALUS_PAGE_SHIFT)};
}

/* From `level` up. The top level is always in memory. */
static talus_ground_piece known_piece(const talus_paged *paged, grid_point point, int level)
{
    const talus_page *page;
    while (!(page = talus_pages_find(paged, key_at(point, level))))
        level++;
    return piece_of(page, point);
}

static talus_cell_point cell_in(const talus_paged *paged, int level, grid_point point)
{
    const talus_last_sample last = talus_paged_last(paged);
    talus_cell_point cell;
    cell.column = talus_level_locate(last.column, level, point.at.x, &cell.u);
    cell.row = talus_level_locate(last.row, level, point.at.y, &cell.v);
    return cell;
}

static talus_cell_point locate_known(void *user, double x, double y, talus_ground_piece *piece)
{
    const talus_paged *const paged = user;
    const grid_point point = point_of_world(paged, x, y);
    if ((unsigned)(point.column - piece->cells.column) >= (unsigned)piece->cells.width ||
        (unsigned)(point.row - piece->cells.row) >= (unsigned)piece->cells.height)
        *piece = known_piece(paged, point, 0);
    return cell_in(paged, piece->level, point);
}

static bool cast_known(void *user, talus_vec3 origin, talus_vec3 direction, double max_length,
                       talus_vec3 *hit)
{
    return talus_paged_known_ray(user, origin, direction, max_length, hit);
}

talus_fine_ground talus_known_ground(talus_paged *paged)
{
    return (talus_fine_ground){
        paged, {paged->whole.cell_x, paged->whole.cell_y}, locate_known, cast_known};
}

/* The last one that was read is kept, and so is the key of the last that could not be. */
static const talus_page *read_finest(talus_paged *paged, talus_page_key key)
{
    talus_last_read *const last = &paged->last_read;
    if (last->tried && last->key.i == key.i && last->key.j == key.j)
        return last->page;
    free(last->page);
    const talus_page_request request = {key, talus_paged_flood(paged)};
    talus_error error;
    *last = (talus_last_read){true, key, talus_page_read(&paged->shared->levels, request, &error)};
    if (!last->page)
        talus_page_cache_add_failure(paged->cache, &error);
    return last->page;
}

static talus_cell_point locate_exact(void *user, double x, double y, talus_ground_piece *piece)
{
    talus_paged *const paged = user;
    const grid_point point = point_of_world(paged, x, y);
    *piece = known_piece(paged, point, 0);
    const talus_page *const page = piece->level > 0 ? read_finest(paged, key_at(point, 0)) : NULL;
    if (page)
        *piece = piece_of(page, point);
    return cell_in(paged, piece->level, point);
}

static bool cast_exact(void *user, talus_vec3 origin, talus_vec3 direction, double max_length,
                       talus_vec3 *hit)
{
    talus_paged *const paged = user;
    talus_vec3 found;
    talus_error error;
    if (!talus_paged_ray(paged, origin, direction, max_length, &found, &error)) {
        talus_page_cache_add_failure(paged->cache, &error);
        return talus_paged_known_ray(paged, origin, direction, max_length, hit);
    }
    if (hit && !isnan(found.x))
        *hit = found;
    return !isnan(found.x);
}

talus_fine_ground talus_exact_ground(talus_paged *paged)
{
    return (talus_fine_ground){
        paged, {paged->whole.cell_x, paged->whole.cell_y}, locate_exact, cast_exact};
}

float talus_pages_height(const talus_paged *paged, int column, int row)
{
    const int top = paged->shared->levels.index.levels - 1;
    const grid_point point = nearest_point(paged, column, row);
    const talus_ground_piece piece =
        known_piece(paged, point, __builtin_ctz((unsigned)(column | row | 1 << top)));
    return (float)talus_facet_height(&piece.heights, cell_in(paged, piece.level, point));
}
