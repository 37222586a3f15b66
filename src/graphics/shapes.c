#include "graphics/shapes.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "util/memory.h"

void shapes_begin(shape_set *shapes, talus_vec3 eye)
{
    shapes->eye = eye;
    shapes->lines.count = shapes->triangles.count = shapes->occluded_lines.count = 0;
}

static void add_vertex(const shape_set *shapes, shape_list *list, talus_vec3 at, talus_rgba colour)
{
    at = talus_vec3_sub(at, shapes->eye);
    if (list->count < MAX_SHAPE_VERTICES)
        list->vertices[list->count++] =
            (shape_vertex){{(float)at.x, (float)at.y, (float)at.z}, colour};
}

static void add_line(shape_set *shapes, talus_vec3 from, talus_vec3 to, talus_rgba colour)
{
    add_vertex(shapes, &shapes->lines, from, colour);
    add_vertex(shapes, &shapes->lines, to, colour);
}

/* With two-sided lighting from a fixed direction, so that a marker looks the same under any sun. */
static void add_triangle(shape_set *shapes, talus_vec3 a, talus_vec3 b, talus_vec3 c,
                         talus_rgba colour)
{
    const talus_vec3 normal =
        talus_vec3_unit(talus_vec3_cross(talus_vec3_sub(b, a), talus_vec3_sub(c, a)));
    const double light =
        0.55 +
        0.45 * talus_clamp(fabs(talus_vec3_dot(normal, (talus_vec3){0.48, 0.36, 0.8})), 0, 1);
    colour = (talus_rgba){(uint8_t)(colour.r * light), (uint8_t)(colour.g * light),
                          (uint8_t)(colour.b * light), colour.a};
    add_vertex(shapes, &shapes->triangles, a, colour);
    add_vertex(shapes, &shapes->triangles, b, colour);
    add_vertex(shapes, &shapes->triangles, c, colour);
}

void shapes_grid(shape_set *shapes, double spacing)
{
    enum { HALF = 20 };
    const double end = HALF * spacing;
    const int first = shapes->lines.count;
    for (int i = -HALF; i <= HALF; i++) {
        const talus_rgba colour = {40, 52, 72, i % 5 ? 90 : 200};
        add_line(shapes, (talus_vec3){i * spacing, -end, 0},
                 (talus_vec3){i * spacing, i ? end : 0, 0}, colour);
        add_line(shapes, (talus_vec3){-end, i * spacing, 0},
                 (talus_vec3){i ? end : 0, i * spacing, 0}, colour);
    }
    const talus_vec3 origin = {0, 0, 0};
    add_line(shapes, origin, (talus_vec3){end, 0, 0}, (talus_rgba){220, 40, 40, 255});
    add_line(shapes, origin, (talus_vec3){0, end, 0}, (talus_rgba){20, 160, 50, 255});
    add_line(shapes, origin, (talus_vec3){0, 0, end / 2}, (talus_rgba){30, 80, 230, 255});
    /* The ground usually covers the grid, so a faint copy is drawn where it is occluded. */
    for (int i = first; i < shapes->lines.count; i++) {
        shape_vertex vertex = shapes->lines.vertices[i];
        vertex.colour = vertex.colour.a == 255 ? vertex.colour
                                               : (talus_rgba){255, 255, 255, vertex.colour.a / 2};
        shapes->occluded_lines.vertices[shapes->occluded_lines.count++] = vertex;
    }
}

void shapes_frustum(shape_set *shapes, const talus_camera *camera, double length)
{
    const talus_rgba edge = {255, 90, 20, 255}, side = {255, 170, 60, 36};
    const talus_view view = talus_view_of(camera);
    talus_vec3 ends[4];
    for (int k = 0; k < 4; k++) {
        const talus_vec3 ray =
            talus_view_ray(&view, k == 1 || k == 2 ? view.width : 0, k < 2 ? 0 : view.height);
        ends[k] = talus_vec3_along(view.eye, ray, length);
    }
    /* Seen from the apex, the sides are edge on and would flicker along the viewport's border. */
    if (talus_vec3_length(talus_vec3_sub(view.eye, shapes->eye)) == 0)
        return;
    for (int k = 0; k < 4; k++) {
        add_line(shapes, view.eye, ends[k], edge);
        add_line(shapes, ends[k], ends[(k + 1) % 4], edge);
        add_triangle(shapes, view.eye, ends[k], ends[(k + 1) % 4], side);
    }
}

void shapes_aircraft(shape_set *shapes, const talus_camera *pose, double size, talus_rgba colour)
{
    /* The right half, as offsets to the right, forward and up. The left is its mirror image. */
    static const struct {
        talus_vec3 corners[3];
        bool coloured;
    } TRIANGLES[] = {
        {{{0, 0.55, 0}, {0.08, 0.1, 0}, {0, 0.15, 0.1}}, false},
        {{{0, 0.55, 0}, {0.08, 0.1, 0}, {0, 0.1, -0.07}}, false},
        {{{0, -0.5, 0.02}, {0.08, 0.1, 0}, {0, 0.15, 0.1}}, false},
        {{{0, -0.5, 0.02}, {0.08, 0.1, 0}, {0, 0.1, -0.07}}, false},
        {{{0, 0.25, 0}, {0.62, -0.2, 0.09}, {0, -0.16, -0.03}}, true},
        {{{0, -0.3, 0.02}, {0.24, -0.55, 0.05}, {0, -0.5, 0.02}}, true},
        {{{0, -0.24, 0.04}, {0, -0.56, 0.28}, {0.025, -0.48, 0.02}}, true},
    };
    const talus_view axes = talus_view_of(pose);
    for (size_t i = 0; i < 2 * TALUS_COUNT(TRIANGLES); i++) {
        talus_vec3 at[3];
        for (int k = 0; k < 3; k++) {
            const talus_vec3 step = talus_vec3_scale(TRIANGLES[i / 2].corners[k], size);
            at[k] = talus_vec3_along(axes.eye, axes.right, i % 2 ? -step.x : step.x);
            at[k] =
                talus_vec3_along(talus_vec3_along(at[k], axes.forward, step.y), axes.up, step.z);
        }
        add_triangle(shapes, at[0], at[1], at[2],
                     TRIANGLES[i / 2].coloured ? colour : (talus_rgba){245, 245, 250, 255});
    }
}

void shapes_beacon(shape_set *shapes, talus_vec3 centre, double radius, double half_height,
                   double ground_z, double seconds)
{
    enum { SIDES = 6 };
    const talus_rgba gold = {255, 205, 40, 190};
    const talus_vec3 top = {centre.x, centre.y, centre.z + half_height};
    const talus_vec3 bottom = {centre.x, centre.y, centre.z - half_height};
    talus_vec3 equator[SIDES + 1];
    for (int k = 0; k <= SIDES; k++) {
        const double angle = seconds + 2 * M_PI * k / SIDES;
        equator[k] =
            talus_vec3_along(centre, (talus_vec3){cos(angle), sin(angle), 0}, 0.7 * radius);
    }
    for (int k = 0; k < SIDES; k++) {
        add_triangle(shapes, equator[k], equator[k + 1], top, gold);
        add_triangle(shapes, equator[k], equator[k + 1], bottom, gold);
    }
    add_line(shapes, (talus_vec3){centre.x, centre.y, ground_z}, bottom, gold);
}
