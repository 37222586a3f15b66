/* The height of a mesh at a point.
 *
 * The diamond of any level that holds a point follows from the point's coordinates, and a split
 * diamond's parents are split. So a binary search over the levels finds the leaf. Along the east
 * and south edges, where clamping has moved the corners, a walk from triangle to triangle follows.
 */
#include "graphics/roam/morph.h"

enum { MAX_WALK = 64 };

/* A mesh's split diamonds, in either of the forms that they are kept in. */
typedef struct splits {
    const talus_bintree *tree;
    const talus_blocks *blocks;
    const talus_split_masks *copied;
    const talus_morph *morph; /* NULL if every vertex has the terrain's height */
} splits;

/* The centre of the diamond of a level that holds a point of the root's square. */
static talus_point centre_at(const talus_shape *shape, int level, talus_vec2 at)
{
    const int radius = talus_level_radius(shape, level);
    const talus_point square = {((int)at.x & -2 * radius) + radius,
                                ((int)at.y & -2 * radius) + radius};
    if (talus_level_is_axis_aligned(level))
        return square;
    const double east = at.x - square.x, south = at.y - square.y;
    if (fabs(east) > fabs(south))
        return (talus_point){square.x + (east > 0 ? radius : -radius), square.y};
    return (talus_point){square.x, square.y + (south > 0 ? radius : -radius)};
}

static bool is_split(const splits *mesh, int level, talus_point centre)
{
    if (!talus_diamond_is_valid(&mesh->tree->shape, level, centre))
        return false;
    const talus_blocks *const blocks = mesh->blocks;
    const talus_block_id id =
        talus_directory_find(blocks ? &blocks->directory : &mesh->copied->directory, level, centre);
    const uint32_t index = talus_index_at(talus_level_shift(&mesh->tree->shape, level), centre);
    return id && (blocks ? blocks->all[id].split : mesh->copied->masks[id]) >> index & 1;
}

/* For where there is no mesh. */
static double terrain_elevation(const talus_bintree *tree, double x, double y)
{
    return talus_terrain_elevation(tree->paged ? talus_paged_overview(tree->paged) : tree->terrain,
                                   x, y);
}

/* Twice the area of a, b and p, positive if they are clockwise on the map. */
static double edge_function(talus_point a, talus_point b, talus_vec2 p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

/* The corners of the triangle that holds a point before clamping, clockwise on the map. */
static void locate(const splits *mesh, talus_vec2 at, talus_point corners[3])
{
    const talus_shape *const shape = &mesh->tree->shape;
    const double inside = (1 << shape->order) - 1e-9;
    at = (talus_vec2){talus_clamp(at.x, 0, inside), talus_clamp(at.y, 0, inside)};
    int level = 0;
    for (int finest = shape->levels; level < finest;) {
        const int middle = (level + finest) / 2;
        if (is_split(mesh, middle, centre_at(shape, middle, at)))
            level = middle + 1;
        else
            finest = middle;
    }
    /* The leaf's corners, clockwise from an end of its hypotenuse. */
    talus_point leaf[TALUS_CORNERS];
    if (level < shape->levels) {
        const talus_point centre = centre_at(shape, level, at);
        talus_point corner = talus_hypotenuse_end(shape, level, centre);
        for (int k = TALUS_CORNERS; k > 0; k--, corner = talus_point_turn(corner))
            leaf[k % TALUS_CORNERS] = talus_point_add(centre, corner);
    } else {
        static const talus_point CELL[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
        const talus_point cell = {(int)at.x, (int)at.y};
        for (int k = 0; k < TALUS_CORNERS; k++)
            leaf[k] = talus_point_add(cell, CELL[(k + (cell.x + cell.y) % 2) % TALUS_CORNERS]);
    }
    const int first = edge_function(leaf[0], leaf[2], at) < 0 ? 0 : 2;
    for (int k = 0; k < 3; k++)
        corners[k] = leaf[(first + k) % TALUS_CORNERS];
}

static double vertex_height(const splits *mesh, talus_point at)
{
    return mesh->morph ? talus_vertices_height(&mesh->morph->vertices, mesh->blocks, at)
                       : talus_bintree_height(mesh->tree, at);
}

/* A point just beyond the middle of the edge opposite corner k. */
static talus_vec2 across_edge(const talus_point corners[3], int k)
{
    const talus_point a = corners[(k + 1) % 3], b = corners[(k + 2) % 3];
    const talus_vec2 middle = {(a.x + b.x) / 2.0, (a.y + b.y) / 2.0};
    return (talus_vec2){middle.x + (middle.x - corners[k].x) / 16,
                        middle.y + (middle.y - corners[k].y) / 16};
}

static double elevation_at(const splits *mesh, double x, double y)
{
    const talus_shape *const shape = &mesh->tree->shape;
    const talus_terrain *const terrain = mesh->tree->terrain;
    /* A point on the very edge could fall to a triangle outside it. */
    const double inset = 1e-8;
    const talus_vec2 at = {talus_clamp(talus_column_at(terrain, x), inset, shape->last.x - inset),
                           talus_clamp(talus_row_at(terrain, y), inset, shape->last.y - inset)};
    talus_vec2 unclamped = at;
    for (int step = 0; step < MAX_WALK; step++) {
        talus_point corners[3], clamped[3];
        locate(mesh, unclamped, corners);
        for (int k = 0; k < 3; k++)
            clamped[k] = talus_point_clamp(shape, corners[k]);
        double weights[3], area = 0, sum = 0;
        int least = 0;
        for (int k = 0; k < 3; k++) {
            weights[k] = edge_function(clamped[(k + 1) % 3], clamped[(k + 2) % 3], at);
            least = weights[k] < weights[least] ? k : least;
            area += weights[k];
            sum += weights[k] * vertex_height(mesh, clamped[k]);
        }
        /* Twice a triangle's area is a whole number. */
        if (area > 0.5 && weights[least] >= -1e-9 * area)
            return sum / area;
        unclamped = across_edge(corners, least);
    }
    return terrain_elevation(mesh->tree, x, y);
}

static bool copy_splits(talus_mesh *mesh)
{
    if (mesh->splits_revision == mesh->revision)
        return true;
    if (!talus_split_masks_copy(&mesh->splits, mesh->tree, &mesh->fifo, NULL)) {
        talus_split_masks_release(&mesh->splits);
        return false;
    }
    mesh->splits_revision = mesh->revision;
    return true;
}

double talus_mesh_elevation(talus_mesh *mesh, double x, double y)
{
    if (!mesh)
        return 0;
    if (!mesh->built || !(mesh->by_priority || copy_splits(mesh)))
        return terrain_elevation(mesh->tree, x, y);
    const talus_blocks *const blocks = mesh->by_priority ? &mesh->priority.mesh.blocks : NULL;
    return elevation_at(&(splits){mesh->tree, blocks, &mesh->splits, NULL}, x, y);
}

double talus_morph_elevation(const talus_morph *morph, double x, double y)
{
    if (!morph)
        return 0;
    const talus_bintree *const tree = morph->target.mesh->tree;
    if (morph->mesh.count == 0)
        return terrain_elevation(tree, x, y);
    /* After an edit, the vertices' own heights are out of date until the next update. */
    const bool current =
        morph->mesh.tree_revision == tree->revision && !talus_bintree_is_behind(tree);
    return elevation_at(&(splits){tree, &morph->mesh.blocks, NULL, current ? morph : NULL}, x, y);
}
