#include "roam/mesh_checks.h"

#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"

#include <string.h>

static int random_side(talus_random *random, int largest)
{
    switch (talus_random_int(random, 0, 5)) {
    case 0:
        return talus_random_int(random, 2, 5);
    case 1:
        return (1 << talus_random_int(random, 2, 6)) + talus_random_int(random, 0, 2);
    default:
        return talus_random_int(random, 2, largest);
    }
}

static double maybe(talus_random *random, int one_in, double low, double high)
{
    const double value = exp(talus_random_real(random, log(low), log(high)));
    return talus_random_int(random, 1, one_in) == 1 ? value : TALUS_OFF;
}

talus_limits random_limits(talus_random *random)
{
    talus_limits limits = {0};
    limits.variance = maybe(random, talus_random_int(random, 1, 2), 0.2, 40);
    limits.distance = maybe(random, 2, 20, 600);
    limits.max_size = maybe(random, 4, 20, 900);
    limits.pixel_error = maybe(random, 3, 0.3, 8);
    limits.min_size = maybe(random, 5, 20, 300);
    limits.max_count = TALUS_UNLIMITED;
    limits.no_cull = talus_random_int(random, 0, 3) == 0;
    limits.compute.no_simd = talus_random_int(random, 0, 3) == 0;
    return limits;
}

scene random_scene(talus_random *random, int largest)
{
    const int width = random_side(random, largest);
    const int height = talus_random_int(random, 0, 3) ? random_side(random, largest) : width;
    scene s = {.terrain = random_terrain(random, width, height)};
    assert_true(talus_terrain_exaggerate(s.terrain, talus_random_real(random, 0.5, 2), NULL));
    s.tree = talus_bintree_create(s.terrain, NULL, NULL);
    s.mesh = talus_mesh_create(s.tree, NULL);
    s.camera = random_camera(random, s.terrain);
    s.limits = random_limits(random);
    return s;
}

scene load_scene(const stored_scene *stored)
{
    const int width = stored->width, height = stored->height;
    float *const heights = calloc((size_t)width * (size_t)height, sizeof *heights);
    require(heights, "out of memory");
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const int ridges = abs(x % 32 - 16) * abs(y % 23 - 12);
            const int bumps = (7 * x * x + 13 * y * y + 5 * x * y) % 11;
            heights[y * width + x] = (float)(stored->base + stored->relief * (ridges + bumps));
        }
    scene s = {.camera = stored->camera, .limits = stored->limits};
    s.terrain = talus_terrain_create(
        &(talus_terrain_desc){width, height, heights, stored->cell_x, stored->cell_y}, NULL);
    free(heights);
    s.tree = talus_bintree_create(s.terrain, NULL, NULL);
    s.mesh = talus_mesh_create(s.tree, NULL);
    require(s.mesh, "the stored scene is not valid");
    return s;
}

void release_scene(scene *s)
{
    talus_mesh_destroy(s->mesh);
    talus_bintree_destroy(s->tree);
    talus_terrain_destroy(s->terrain);
}

void random_move(talus_random *random, scene *s)
{
    const double stride = s->terrain->cell_x;
    s->camera.position.x += stride * talus_random_real(random, -0.3, 1);
    s->camera.position.y += stride * talus_random_real(random, -1, 0.3);
    s->camera.position.z += stride * talus_random_real(random, -0.4, 0.4);
    s->camera.heading += talus_random_real(random, -1, 3);
    s->camera.pitch = talus_clamp(s->camera.pitch + talus_random_real(random, -2, 2), -90, 90);
    const int event = talus_random_int(random, 0, 40);
    if (event == 0)
        s->camera = random_camera(random, s->terrain);
    else if (event == 1)
        s->limits.variance = maybe(random, 1, 0.2, 40);
    else if (event == 2 && s->limits.max_count != TALUS_UNLIMITED)
        s->limits.max_count = (size_t)talus_random_int(random, 2, 1500);
}

void update_mesh(talus_mesh *mesh, const talus_camera *camera, const talus_limits *limits)
{
    talus_error error;
    require(talus_mesh_update(mesh, camera, limits, &error), "%s", error.message);
}

static int compare_triangles(const void *a, const void *b)
{
    return memcmp(a, b, 3 * sizeof(uint32_t));
}

triangle_set set_of_corners(const uint32_t *corners, size_t count)
{
    const triangle_set list = {calloc(3 * count + 1, sizeof *corners), count};
    require(list.corners, "out of memory");
    for (size_t i = 0; i < 3 * count; i += 3) {
        size_t first = corners[i + 1] < corners[i];
        first = corners[i + 2] < corners[i + first] ? 2 : first;
        for (size_t k = 0; k < 3; k++)
            list.corners[i + k] = corners[i + (first + k) % 3];
    }
    qsort(list.corners, count, 3 * sizeof *corners, compare_triangles);
    return list;
}

triangle_set set_of_mesh(talus_mesh *mesh, bool whole)
{
    talus_arrays arrays;
    require(talus_mesh_arrays(mesh, whole, &arrays, NULL), "no arrays");
    const talus_mesh_info info = talus_mesh_describe(mesh);
    assert_int_equal(arrays.triangle_count, whole ? info.triangles : info.drawn);
    uint32_t *const corners = calloc(3 * arrays.triangle_count + 1, sizeof *corners);
    require(corners, "out of memory");
    for (size_t i = 0; i < 3 * arrays.triangle_count; i++)
        corners[i] = arrays.samples[arrays.indices[i]];
    const triangle_set list = set_of_corners(corners, arrays.triangle_count);
    free(corners);
    return list;
}

void assert_same_triangles(triangle_set a, triangle_set b)
{
    assert_int_equal(a.count, b.count);
    require(memcmp(a.corners, b.corners, 3 * a.count * sizeof *a.corners) == 0,
            "the meshes differ");
    free(a.corners);
    free(b.corners);
}

typedef struct corners {
    int x[3], y[3];
} corners;

static corners corners_of(const talus_terrain *terrain, const uint32_t *samples)
{
    corners at;
    for (int k = 0; k < 3; k++) {
        at.x[k] = (int)samples[k] % terrain->width;
        at.y[k] = (int)samples[k] / terrain->width;
    }
    return at;
}

/* Twice the area between a point and the edge opposite corner k. */
static double weight(const corners *at, int k, int x, int y)
{
    const int b = (k + 1) % 3, c = (k + 2) % 3;
    return (double)(at->y[b] - y) * (at->x[c] - x) - (double)(at->x[b] - x) * (at->y[c] - y);
}

static int compare_edges(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

void assert_crack_free(const talus_terrain *terrain, triangle_set triangles)
{
    uint64_t *const edges = calloc(3 * triangles.count + 1, sizeof *edges);
    require(edges, "out of memory");
    size_t count = 0;
    double area = 0;
    for (size_t i = 0; i < triangles.count; i++) {
        const uint32_t *const samples = triangles.corners + 3 * i;
        const corners at = corners_of(terrain, samples);
        require(weight(&at, 0, at.x[0], at.y[0]) > 0, "a triangle is clockwise or empty");
        area += weight(&at, 0, at.x[0], at.y[0]) / 2;
        for (int a = 0, b = 2; a < 3; b = a++) {
            if ((at.x[a] == at.x[b] && at.x[a] % (terrain->width - 1) == 0) ||
                (at.y[a] == at.y[b] && at.y[a] % (terrain->height - 1) == 0))
                continue;
            const bool forward = samples[a] < samples[b];
            edges[count++] = (uint64_t)samples[forward ? a : b] << 32 |
                             (uint64_t)samples[forward ? b : a] << 1 | forward;
        }
    }
    assert_near(area, (terrain->width - 1) * (terrain->height - 1), 0);
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i += 2)
        require(edges[i] % 2 == 0 && edges[i + 1] == edges[i] + 1, "a crack in a %dx%d terrain",
                terrain->width, terrain->height);
    free(edges);
}

/* `vertices` has a height for each sample. */
static double *interpolate(const talus_terrain *terrain, triangle_set triangles,
                           const double *vertices)
{
    double *const heights = malloc(talus_sample_count(terrain) * sizeof *heights);
    require(heights, "out of memory");
    for (size_t i = 0; i < talus_sample_count(terrain); i++)
        heights[i] = NAN;
    for (size_t i = 0; i < triangles.count; i++) {
        const uint32_t *const samples = triangles.corners + 3 * i;
        const corners at = corners_of(terrain, samples);
        const int east = talus_maxi(at.x[0], talus_maxi(at.x[1], at.x[2]));
        for (int y = at.y[0]; y <= talus_maxi(at.y[1], at.y[2]); y++)
            for (int x = talus_mini(at.x[0], talus_mini(at.x[1], at.x[2])); x <= east; x++) {
                const double u = weight(&at, 0, x, y), v = weight(&at, 1, x, y),
                             w = weight(&at, 2, x, y);
                if (u >= 0 && v >= 0 && w >= 0)
                    heights[talus_sample_number(terrain, x, y)] =
                        (u * vertices[samples[0]] + v * vertices[samples[1]] +
                         w * vertices[samples[2]]) /
                        (u + v + w);
            }
    }
    return heights;
}

double *heights_under(const talus_terrain *terrain, triangle_set triangles)
{
    double *const vertices = malloc(talus_sample_count(terrain) * sizeof *vertices);
    require(vertices, "out of memory");
    for (size_t i = 0; i < talus_sample_count(terrain); i++)
        vertices[i] = terrain->heights[i];
    double *const heights = interpolate(terrain, triangles, vertices);
    free(vertices);
    return heights;
}

void patch_and_compare(index_buffer *copy, talus_mesh_info info)
{
    const size_t size = 3 * sizeof *info.corners;
    require(info.drawn * size <= sizeof copy->corners, "too many triangles for the index buffer");
    if (info.revision != copy->revision && !info.changed)
        memcpy(copy->corners, info.corners, info.drawn * size);
    for (size_t i = 0; info.changed && i < info.changed_count; i++) {
        const size_t at = 3 * (size_t)info.changed[i];
        assert_true(info.changed[i] < info.drawn);
        memcpy(copy->corners + at, info.corners + at, size);
    }
    copy->revision = info.revision;
    require(memcmp(copy->corners, info.corners, info.drawn * size) == 0,
            "a change went unreported");
}

bool *vertices_of(const talus_terrain *terrain, const uint32_t *samples, size_t count)
{
    bool *const used = calloc(talus_sample_count(terrain), sizeof *used);
    require(used, "out of memory");
    for (size_t i = 0; i < 3 * count; i++)
        used[samples[i]] = true;
    return used;
}

static talus_vec3 as_drawn(const scene *s, int column, int row)
{
    talus_vec3 at = talus_grid_to_world(
        s->terrain, (talus_vec3){column, row, talus_sample(s->terrain, column, row)});
    const double x = at.x - s->camera.position.x, y = at.y - s->camera.position.y;
    at.z -= s->radius > 0 ? (x * x + y * y) / (2 * s->radius) : 0;
    return at;
}

/* Whether the line from the eye dips under the lowest ground on its way. */
static bool is_behind_horizon(const scene *s, talus_vec3 at)
{
    const talus_vec3 to = talus_vec3_sub(at, s->camera.position);
    const double drop = s->radius > 0 ? (to.x * to.x + to.y * to.y) / (2 * s->radius) : 0;
    const double over = s->camera.position.z - s->terrain->min * s->terrain->exaggeration;
    const double lowest = -to.z / (2 * drop);
    return drop > 0 && over > 0 && lowest > 0 && lowest < 1 &&
           over + lowest * (to.z + lowest * drop) < 0;
}

/* `drawn` is the point of the mesh over or under the sample. */
static void check_sample(const scene *s, const talus_view *view, talus_vec3 at, talus_vec3 drawn,
                         bool is_vertex)
{
    const talus_vec3 pixel = talus_view_project(view, at);
    const bool in_view = pixel.z > 0 && pixel.x >= 0 && pixel.x <= view->width && pixel.y >= 0 &&
                         pixel.y <= view->height;
    if (!s->limits.no_cull && (!in_view || is_behind_horizon(s, at)))
        return;
    require(!isnan(drawn.z), "a sample in view was culled");
    if (s->limits.min_size > 0)
        return;
    if (s->limits.variance > 0)
        assert_near(drawn.z, at.z, s->limits.variance * s->terrain->exaggeration + 1e-9);
    if (talus_vec3_length(talus_vec3_sub(at, view->eye)) <= s->limits.distance)
        require(is_vertex, "a near sample is no vertex");
    if (s->limits.pixel_error > 0 && in_view) {
        const talus_vec3 off = talus_vec3_sub(talus_view_project(view, drawn), pixel);
        assert_near(hypot(off.x, off.y), 0, s->limits.pixel_error);
    }
}

void assert_limits_hold(const scene *s, triangle_set whole, triangle_set drawn)
{
    const talus_terrain *const terrain = s->terrain;
    assert_crack_free(terrain, whole);
    double *const vertices = malloc(talus_sample_count(terrain) * sizeof *vertices);
    require(vertices, "out of memory");
    for (int row = 0, i = 0; row < terrain->height; row++)
        for (int column = 0; column < terrain->width; column++)
            vertices[i++] = as_drawn(s, column, row).z;
    double *const heights = interpolate(terrain, drawn, vertices);
    bool *const used = vertices_of(terrain, whole.corners, whole.count);
    const talus_view view = talus_view_of(&s->camera);
    for (int row = 0, i = 0; row < terrain->height; row++)
        for (int column = 0; column < terrain->width; column++, i++) {
            const talus_vec3 at = as_drawn(s, column, row);
            check_sample(s, &view, at, (talus_vec3){at.x, at.y, heights[i]}, used[i]);
        }
    free(used);
    free(heights);
    free(vertices);
    free(whole.corners);
    free(drawn.corners);
}
