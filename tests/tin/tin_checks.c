#include "tin/tin_checks.h"

#include "math/scalar.h"
#include "talus/voids.h"

#include <string.h>

typedef struct corner {
    int x, y;
    double z;
} corner;

typedef struct inspection {
    const talus_terrain *terrain;
    talus_hole_view holes;
    uint64_t *edges; /* the sample at the start in the high half, that at the end in the low */
    size_t edge_count;
    int64_t double_area;
    tin_measures measures;
} inspection;

static int64_t cross(corner a, corner b, int x, int y)
{
    return (int64_t)(b.y - a.y) * (x - a.x) - (int64_t)(b.x - a.x) * (y - a.y);
}

static bool is_ground(const inspection *s, int x, int y)
{
    return x >= 0 && y >= 0 && x < s->terrain->width - 1 && y < s->terrain->height - 1 &&
           !talus_cell_is_hole(&s->holes, x, y);
}

static void measure_triangle(inspection *s, const corner c[3])
{
    const int64_t area = cross(c[0], c[1], c[2].x, c[2].y);
    require(area > 0, "the triangle at %d, %d is clockwise or empty", c[0].x, c[0].y);
    s->double_area += area;
    const double stretch = talus_clamp(s->terrain->cell_x / s->terrain->cell_y, 0.25, 4);
    corner low = c[0], high = c[0];
    for (int k = 0; k < 3; k++) {
        const double length =
            hypot(stretch * (c[k].x - c[(k + 1) % 3].x), c[k].y - c[(k + 1) % 3].y);
        s->measures.aspect = fmax(s->measures.aspect, length * length / (stretch * (double)area));
        low = (corner){talus_mini(low.x, c[k].x), talus_mini(low.y, c[k].y), 0};
        high = (corner){talus_maxi(high.x, c[k].x), talus_maxi(high.y, c[k].y), 0};
    }
    for (int y = low.y; y <= high.y; y++)
        for (int x = low.x; x <= high.x; x++) {
            double sum = 0;
            bool inside = true;
            for (int k = 0; k < 3 && inside; k++) {
                const int64_t weight = cross(c[(k + 1) % 3], c[(k + 2) % 3], x, y);
                inside = weight >= 0;
                sum += (double)weight * (c[k].z - talus_sample(s->terrain, x, y));
            }
            if (inside)
                s->measures.error = talus_max(s->measures.error, fabs(sum / (double)area));
        }
}

static void measure_tile(inspection *s, talus_tin_tile tile)
{
    const talus_arrays arrays = tile.arrays;
    const uint32_t width = (uint32_t)s->terrain->width;
    for (size_t t = 0; t < arrays.triangle_count; t++) {
        corner c[3];
        for (size_t k = 0; k < 3; k++) {
            const size_t vertex = arrays.indices[3 * t + k];
            assert_true(vertex < arrays.vertex_count);
            const uint32_t sample = arrays.samples[vertex];
            const float *const position = arrays.positions + 3 * vertex;
            c[k] = (corner){(int)(sample % width), (int)(sample / width),
                            position[2] / s->terrain->exaggeration};
            assert_in_range(c[k].x, tile.region.column, tile.region.column + tile.region.width - 1);
            assert_in_range(c[k].y, tile.region.row, tile.region.row + tile.region.height - 1);
            const talus_vec3 world = talus_terrain_to_world(
                s->terrain, (talus_vec3){c[k].x, c[k].y, s->terrain->heights[sample]});
            assert_true(position[0] == (float)world.x && position[1] == (float)world.y &&
                        position[2] == (float)world.z);
            s->edges[s->edge_count++] =
                (uint64_t)sample << 32 | arrays.samples[arrays.indices[3 * t + (k + 1) % 3]];
        }
        measure_triangle(s, c);
    }
}

static int compare_edges(const void *a, const void *b)
{
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* An edge with no twin must have ground on its left and none on its right, all the way. */
static void check_open_edge(const inspection *s, uint64_t edge)
{
    const int width = s->terrain->width, from = (int)(edge >> 32), to = (int)(edge & UINT32_MAX);
    const int across = to % width - from % width, down = to / width - from / width;
    const int dx = talus_clampi(across, -1, 1), dy = talus_clampi(down, -1, 1);
    for (int i = 0; i < abs(across) + abs(down); i++) {
        const int x = from % width + i * dx, y = from / width + i * dy;
        require(dx * dy == 0 && is_ground(s, x + (dx + dy - 1) / 2, y + (dy - dx - 1) / 2) &&
                    !is_ground(s, x + (dx - dy - 1) / 2, y + (dy + dx - 1) / 2),
                "a crack at %d, %d", x, y);
    }
}

static void check_cover(const inspection *s)
{
    qsort(s->edges, s->edge_count, sizeof *s->edges, compare_edges);
    for (size_t i = 0; i < s->edge_count; i++) {
        const uint64_t twin = s->edges[i] << 32 | s->edges[i] >> 32;
        require(i == 0 || s->edges[i] != s->edges[i - 1], "two triangles overlap");
        if (!bsearch(&twin, s->edges, s->edge_count, sizeof twin, compare_edges))
            check_open_edge(s, s->edges[i]);
    }
    int64_t cells = 0;
    for (int y = 0; y < s->terrain->height; y++)
        for (int x = 0; x < s->terrain->width; x++)
            cells += is_ground(s, x, y);
    assert_int_equal(s->double_area, 2 * cells);
}

tin_measures check_tin(const talus_tin *tin, const talus_terrain *terrain)
{
    const talus_tin_info info = talus_tin_describe(tin);
    inspection s = {.terrain = terrain,
                    .holes = talus_terrain_holes(terrain, TALUS_HOLES_CUT),
                    .edges = malloc((3 * info.triangles + 1) * sizeof *s.edges)};
    require(s.edges, "out of memory");
    for (int row = 0; row < info.tile_rows; row++)
        for (int column = 0; column < info.tile_columns; column++) {
            const talus_tin_tile tile = talus_tin_tile_at(tin, column, row);
            require(s.edge_count / 3 + tile.arrays.triangle_count <= info.triangles, "too many");
            measure_tile(&s, tile);
        }
    assert_int_equal(s.edge_count, 3 * info.triangles);
    check_cover(&s);
    const double largest = talus_max(-terrain->min, terrain->max);
    assert_near(info.error, s.measures.error,
                largest * (terrain->exaggeration == 1 ? 1e-14 : 1e-7));
    free(s.edges);
    return s.measures;
}

void require_same_tin(const talus_tin *a, const talus_tin *b)
{
    const talus_tin_info info = talus_tin_describe(a);
    assert_true(info.error == talus_tin_describe(b).error);
    for (int i = 0; i < info.tile_columns * info.tile_rows; i++) {
        const int column = i % info.tile_columns, row = i / info.tile_columns;
        const talus_arrays x = talus_tin_tile_at(a, column, row).arrays;
        const talus_arrays y = talus_tin_tile_at(b, column, row).arrays;
        assert_int_equal(x.vertex_count, y.vertex_count);
        assert_int_equal(x.triangle_count, y.triangle_count);
        assert_memory_equal(x.positions, y.positions, 3 * x.vertex_count * sizeof *x.positions);
        assert_memory_equal(x.indices, y.indices, 3 * x.triangle_count * sizeof *x.indices);
    }
}
