#include "roam/pointer_bintree.h"

#include "support/support.h"

#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"

typedef struct point {
    int x, y;
} point;

/* Of a triangle and its descendants. */
typedef struct bounds {
    float error, low, high;
} bounds;

typedef struct triangle {
    point left, right, apex; /* counter-clockwise on the map */
    struct triangle *left_child, *right_child;
    struct triangle *left_neighbour, *right_neighbour, *base_neighbour;
    uint32_t number;    /* the roots are 2 and 3, and the children of n are 2n and 2n + 1 */
    int planes_to_test; /* a bit for each side of the frustum that it may cross */
    bool visible;
} triangle;

struct pointer_bintree {
    const talus_terrain *terrain;
    talus_height_view heights;
    int size;
    bounds *bounds;
    triangle *pool; /* handed out in order, so that it is the queue as well */
    size_t used;
    uint32_t *corners;
    talus_limits limits;
    talus_vec3 eye, sides[TALUS_FRUSTUM_SIDES];
};

static point clamp(const talus_terrain *terrain, point p)
{
    return (point){talus_mini(p.x, terrain->width - 1), talus_mini(p.y, terrain->height - 1)};
}

static point middle(point a, point b)
{
    return (point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

static double twice_area(point a, point b, point c)
{
    return (double)(b.y - a.y) * (c.x - a.x) - (double)(b.x - a.x) * (c.y - a.y);
}

static point least(point a, point b, point c)
{
    return (point){talus_mini(a.x, talus_mini(b.x, c.x)), talus_mini(a.y, talus_mini(b.y, c.y))};
}

static point most(point a, point b, point c)
{
    return (point){talus_maxi(a.x, talus_maxi(b.x, c.x)), talus_maxi(a.y, talus_maxi(b.y, c.y))};
}

static bool is_over_data(const talus_terrain *terrain, point a, point b, point c)
{
    return least(a, b, c).x < terrain->width - 1 && least(a, b, c).y < terrain->height - 1;
}

static bool is_divisible(point left, point right)
{
    return abs(left.x - right.x) > 1 || abs(left.y - right.y) > 1;
}

static bounds scan(const talus_height_view *heights, point a, point b, point c)
{
    const double area = twice_area(a, b, c);
    const double za = talus_height_at(heights, a.x, a.y), zb = talus_height_at(heights, b.x, b.y);
    const double zc = talus_height_at(heights, c.x, c.y);
    double worst = 0;
    for (int y = least(a, b, c).y; y <= most(a, b, c).y && area > 0; y++)
        for (int x = least(a, b, c).x; x <= most(a, b, c).x; x++) {
            const double u = twice_area((point){x, y}, b, c), v = twice_area(a, (point){x, y}, c);
            if (u >= 0 && v >= 0 && u + v <= area)
                worst = talus_max(worst, fabs(u * (za - zc) + v * (zb - zc) -
                                              area * (talus_height_at(heights, x, y) - zc)) /
                                             area);
        }
    const float error = (float)worst < worst ? nextafterf((float)worst, INFINITY) : (float)worst;
    return (bounds){error, (float)fmin(za, fmin(zb, zc)), (float)fmax(za, fmax(zb, zc))};
}

static bounds measure(pointer_bintree *tree, uint32_t number, point left, point right, point apex)
{
    const talus_terrain *const terrain = tree->terrain;
    if (!is_over_data(terrain, left, right, apex))
        return (bounds){0, INFINITY, -INFINITY};
    bounds own =
        scan(&tree->heights, clamp(terrain, left), clamp(terrain, right), clamp(terrain, apex));
    if (!is_divisible(left, right))
        return own;
    const point centre = middle(left, right);
    const bounds a = measure(tree, 2 * number, apex, left, centre);
    const bounds b = measure(tree, 2 * number + 1, right, apex, centre);
    own = (bounds){fmaxf(own.error, fmaxf(a.error, b.error)), fminf(own.low, fminf(a.low, b.low)),
                   fmaxf(own.high, fmaxf(a.high, b.high))};
    return tree->bounds[number] = own;
}

static void add_roots(pointer_bintree *tree)
{
    const point nw = {0, 0}, se = {tree->size, tree->size}, ne = {tree->size, 0},
                sw = {0, tree->size};
    triangle *const pool = tree->pool;
    pool[0] = (triangle){nw, se, ne, .base_neighbour = &pool[1], .number = 2};
    pool[1] = (triangle){se, nw, sw, .base_neighbour = &pool[0], .number = 3};
    tree->used = 2;
}

pointer_bintree *pointer_bintree_create(const talus_terrain *terrain)
{
    pointer_bintree *const tree = calloc(1, sizeof *tree);
    require(tree, "out of memory");
    tree->terrain = terrain;
    tree->heights = talus_terrain_heights(terrain);
    for (tree->size = 1; tree->size < talus_maxi(terrain->width, terrain->height) - 1;)
        tree->size *= 2;
    const size_t cells = (size_t)tree->size * (size_t)tree->size;
    tree->bounds = calloc(2 * cells + 2, sizeof *tree->bounds);
    tree->pool = calloc(4 * cells, sizeof *tree->pool);
    tree->corners = calloc(6 * cells, sizeof *tree->corners);
    require(tree->bounds && tree->pool && tree->corners, "out of memory");
    add_roots(tree);
    for (const triangle *root = tree->pool; root < tree->pool + 2; root++)
        measure(tree, root->number, root->left, root->right, root->apex);
    return tree;
}

void pointer_bintree_destroy(pointer_bintree *tree)
{
    free(tree->bounds);
    free(tree->pool);
    free(tree->corners);
    free(tree);
}

static void replace_neighbour(triangle *of, const triangle *old, triangle *with)
{
    if (!of)
        return;
    if (of->base_neighbour == old)
        of->base_neighbour = with;
    else if (of->left_neighbour == old)
        of->left_neighbour = with;
    else if (of->right_neighbour == old)
        of->right_neighbour = with;
}

static void divide(pointer_bintree *tree, triangle *t)
{
    const point centre = middle(t->left, t->right);
    triangle *const a = t->left_child = &tree->pool[tree->used++];
    triangle *const b = t->right_child = &tree->pool[tree->used++];
    *a = (triangle){t->apex,
                    t->left,
                    centre,
                    .left_neighbour = b,
                    .base_neighbour = t->left_neighbour,
                    .number = 2 * t->number,
                    .planes_to_test = t->planes_to_test,
                    .visible = t->visible};
    *b = (triangle){t->right,
                    t->apex,
                    centre,
                    .right_neighbour = a,
                    .base_neighbour = t->right_neighbour,
                    .number = 2 * t->number + 1,
                    .planes_to_test = t->planes_to_test,
                    .visible = t->visible};
    replace_neighbour(t->left_neighbour, t, a);
    replace_neighbour(t->right_neighbour, t, b);
}

/* Triangles wholly beyond the data are nobody's neighbours. */
static triangle *base_of(const pointer_bintree *tree, const triangle *t)
{
    triangle *const base = t->base_neighbour;
    return base && is_over_data(tree->terrain, base->left, base->right, base->apex) ? base : NULL;
}

static void split(pointer_bintree *tree, triangle *t)
{
    triangle *base = base_of(tree, t);
    if (base && base->base_neighbour != t) {
        split(tree, base);
        base = base_of(tree, t);
    }
    divide(tree, t);
    if (!base)
        return;
    divide(tree, base);
    t->left_child->right_neighbour = base->right_child;
    t->right_child->left_neighbour = base->left_child;
    base->left_child->right_neighbour = t->right_child;
    base->right_child->left_neighbour = t->left_child;
}

static talus_vec3 from_eye(const pointer_bintree *tree, point p, double height)
{
    p = clamp(tree->terrain, p);
    return talus_vec3_sub(talus_grid_to_world(tree->terrain, (talus_vec3){p.x, p.y, height}),
                          tree->eye);
}

static void cull(const pointer_bintree *tree, triangle *t, bounds m)
{
    const talus_vec3 corners[] = {from_eye(tree, t->left, m.low), from_eye(tree, t->right, m.low),
                                  from_eye(tree, t->apex, m.low)};
    for (int side = 0; side < TALUS_FRUSTUM_SIDES; side++) {
        if (!(t->planes_to_test >> side & 1))
            continue;
        const talus_vec3 normal = tree->sides[side];
        const double a = talus_vec3_dot(normal, corners[0]), b = talus_vec3_dot(normal, corners[1]);
        const double c = talus_vec3_dot(normal, corners[2]);
        const double rise = normal.z * (m.high - m.low) * tree->terrain->exaggeration;
        t->visible &= talus_max(a, talus_max(b, c)) + talus_max(rise, 0) >= 0;
        if (talus_min(a, talus_min(b, c)) + talus_min(rise, 0) >= 0)
            t->planes_to_test &= ~(1 << side);
    }
}

static bool is_near(const pointer_bintree *tree, const triangle *t, bounds m)
{
    const talus_vec3 a = from_eye(tree, least(t->left, t->right, t->apex), m.low);
    const talus_vec3 b = from_eye(tree, most(t->left, t->right, t->apex), m.high);
    const talus_vec3 gap = {talus_clamp(0, a.x, b.x), talus_clamp(0, b.y, a.y),
                            talus_clamp(0, a.z, b.z)};
    return talus_vec3_dot(gap, gap) <= tree->limits.distance * tree->limits.distance;
}

static bool is_too_long(const pointer_bintree *tree, point left, point right, point apex)
{
    const double length = hypot((left.x - right.x) * tree->terrain->cell_x,
                                (left.y - right.y) * tree->terrain->cell_y);
    const double limit = tree->limits.max_size;
    /* Only a child can be longer than its parent: grandchildren are half as long. */
    return length > limit ||
           hypot((left.x - apex.x) * tree->terrain->cell_x,
                 (left.y - apex.y) * tree->terrain->cell_y) > limit ||
           hypot((right.x - apex.x) * tree->terrain->cell_x,
                 (right.y - apex.y) * tree->terrain->cell_y) > limit;
}

static void refine(pointer_bintree *tree, triangle *t)
{
    if (!is_divisible(t->left, t->right) ||
        !is_over_data(tree->terrain, t->left, t->right, t->apex))
        return;
    const bounds m = tree->bounds[t->number];
    if (t->visible && t->planes_to_test)
        cull(tree, t, m);
    const talus_limits *const limits = &tree->limits;
    if (t->visible && !t->left_child &&
        ((limits->variance >= 0 && m.error > limits->variance) ||
         (limits->distance > 0 && is_near(tree, t, m)) ||
         (limits->max_size > 0 && is_too_long(tree, t->left, t->right, t->apex))))
        split(tree, t);
}

static size_t list_leaves(const pointer_bintree *tree, bool visible, size_t count)
{
    for (const triangle *t = tree->pool; t < tree->pool + tree->used; t++) {
        if (t->left_child || t->visible != visible)
            continue;
        const point at[] = {clamp(tree->terrain, t->left), clamp(tree->terrain, t->right),
                            clamp(tree->terrain, t->apex)};
        if (twice_area(at[0], at[1], at[2]) == 0)
            continue;
        for (size_t k = 0; k < 3; k++)
            tree->corners[3 * count + k] =
                (uint32_t)talus_height_index(&tree->heights, at[k].x, at[k].y);
        count++;
    }
    return count;
}

pointer_mesh pointer_bintree_mesh(pointer_bintree *tree, const talus_camera *camera,
                                  const talus_limits *limits, bool with_culled)
{
    const talus_view view = talus_view_of(camera);
    talus_view_sides(&view, tree->sides);
    tree->eye = view.eye;
    tree->limits = *limits;
    add_roots(tree);
    for (int root = 0; root < 2; root++) {
        tree->pool[root].visible = true;
        tree->pool[root].planes_to_test = limits->no_cull ? 0 : (1 << TALUS_FRUSTUM_SIDES) - 1;
    }
    for (size_t head = 0; head < tree->used; head++)
        refine(tree, &tree->pool[head]);
    const size_t drawn = list_leaves(tree, true, 0);
    return (pointer_mesh){tree->corners, drawn,
                          with_culled ? list_leaves(tree, false, drawn) : drawn};
}
