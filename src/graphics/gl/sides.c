/* The sides and floor of a block diagram. A wall's top is put on the ground as this frame drew it.
 *
 * The two still differ by a fraction of a pixel. So walls that face the eye are lifted to overlap
 * the ground, and the others are sunk, so as not to show over it. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"
#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "util/memory.h"

#include <stdlib.h>

/* The attributes of side.vert. */
typedef struct side_instance {
    float ends[4], heights[4], normal[2];
} side_instance;

static const float FRONT_LIFT = 0.4F, BACK_LIFT = -1.5F; /* in pixels */
static const double LONGEST_WALL = 2;                    /* likewise */

static bool follow_terrain(side_pass *pass, const talus_terrain *terrain, talus_error *error)
{
    const double exaggeration = talus_terrain_describe(terrain).exaggeration;
    if (pass->exaggeration == exaggeration && pass->revision == talus_terrain_revision(terrain))
        return true;
    pass->exaggeration = exaggeration;
    pass->revision = talus_terrain_revision(terrain);
    talus_sides_release(&pass->sides);
    return talus_sides_find(&pass->sides, terrain, error);
}

static void draw_instances(const side_pass *pass, size_t count, GLenum culled, float lift)
{
    glUniform1f(glGetUniformLocation(pass->program, "lift"), lift);
    glCullFace(culled);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

static void upload(side_pass *pass, size_t count, bool is_floor)
{
    const GLsizei stride = sizeof *pass->instances;
    device_bind_vertices(&pass->array, &pass->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)count * stride, pass->instances, GL_STREAM_DRAW);
    for (GLuint k = 0; k < 3; k++) {
        glEnableVertexAttribArray(k);
        glVertexAttribDivisor(k, 1);
        glVertexAttribPointer(k, k < 2 ? 4 : 2, GL_FLOAT, GL_FALSE, stride,
                              device_offset(sizeof(float) * 4 * k));
    }
    glUniform1i(glGetUniformLocation(pass->program, "is_floor"), is_floor);
}

static side_instance wall_under(const talus_side *side, const drawn_ground *ground, talus_vec3 eye)
{
    const talus_vec3 from = side->from, to = side->to;
    return (side_instance){
        {(float)(from.x - eye.x), (float)(from.y - eye.y), (float)(to.x - eye.x),
         (float)(to.y - eye.y)},
        {(float)(drawn_ground_height(ground, (talus_vec2){from.x, from.y}) - eye.z),
         (float)(drawn_ground_height(ground, (talus_vec2){to.x, to.y}) - eye.z),
         (float)(from.z - eye.z), (float)(to.z - eye.z)},
        {(float)side->normal.x, (float)side->normal.y}};
}

static side_instance floor_under(talus_floor_piece piece, talus_vec3 eye)
{
    return (side_instance){.ends = {(float)(piece.west - eye.x), (float)(piece.south - eye.y),
                                    (float)(piece.east - eye.x), (float)(piece.north - eye.y)}};
}

typedef struct instance_builder {
    side_pass *pass;
    const drawn_ground *ground;
    talus_vec3 eye;
    double shortest, pixel; /* a wall's length; and a pixel's size at a distance of 1 */
    size_t count;
} instance_builder;

static bool add(instance_builder *b, side_instance instance, talus_error *error)
{
    if (!talus_reserve(&b->pass->instances, &b->pass->capacity, b->count + 1, sizeof instance,
                       error))
        return false;
    b->pass->instances[b->count++] = instance;
    return true;
}

/* A paged terrain's walls are its overview's, so they are halved until they follow the ground. */
static bool add_wall(instance_builder *b, talus_side side, talus_error *error)
{
    const terrain_scene *const scene = b->ground->scene;
    talus_vec3 middle = talus_vec3_mix(side.from, side.to, 0.5);
    const double length = hypot(side.to.x - side.from.x, side.to.y - side.from.y);
    if (scene->paged && length > b->shortest &&
        length > LONGEST_WALL * b->pixel * talus_vec3_length(talus_vec3_sub(middle, b->eye))) {
        middle.z = talus_terrain_height(scene->terrain, middle.x, middle.y);
        return add_wall(b, (talus_side){side.from, middle, side.normal}, error) &&
               add_wall(b, (talus_side){middle, side.to, side.normal}, error);
    }
    if (scene->paged) {
        side.from.z = talus_terrain_height(scene->terrain, side.from.x, side.from.y);
        side.to.z = talus_terrain_height(scene->terrain, side.to.x, side.to.y);
    }
    return add(b, wall_under(&side, b->ground, b->eye), error);
}

static bool draw_walls(side_pass *pass, const drawn_ground *ground, const talus_camera *camera,
                       talus_error *error)
{
    const talus_terrain_info terrain = scene_describe(ground->scene);
    instance_builder walls = {pass, ground, camera->position,
                              talus_min(terrain.cell_x, terrain.cell_y) / 4,
                              .pixel = 2 * talus_view_of(camera).tan_y / camera->height};
    for (size_t i = 0; i < pass->sides.side_count; i++)
        if (!add_wall(&walls, pass->sides.sides[i], error))
            return false;
    upload(pass, walls.count, false);
    glEnable(GL_CULL_FACE);
    draw_instances(pass, walls.count, GL_BACK, FRONT_LIFT);
    draw_instances(pass, walls.count, GL_FRONT, BACK_LIFT);
    glDisable(GL_CULL_FACE);
    return true;
}

/* The shader lowers only the corners, so a piece is halved until no side is past `longest`. */
static bool add_floor(instance_builder *b, talus_floor_piece piece, double longest,
                      talus_error *error)
{
    talus_floor_piece first = piece, second = piece;
    if (piece.east - piece.west > longest)
        first.east = second.west = (piece.west + piece.east) / 2;
    else if (piece.north - piece.south > longest)
        first.north = second.south = (piece.south + piece.north) / 2;
    else
        return add(b, floor_under(piece, b->eye), error);
    return add_floor(b, first, longest, error) && add_floor(b, second, longest, error);
}

static bool draw_floor(side_pass *pass, const drawn_ground *ground, talus_vec3 eye,
                       talus_error *error)
{
    /* A chord of length l sags by l^2 / (8 radius), which is here a hundredth of the walls. */
    const double walls = ground->high - pass->sides.floor_z;
    const double longest = ground->radius > 0 ? sqrt(0.08 * walls * ground->radius) : INFINITY;
    instance_builder floor = {pass, ground, .eye = eye};
    for (size_t i = 0; i < pass->sides.floor_count; i++)
        if (!add_floor(&floor, pass->sides.floor[i], longest, error))
            return false;
    upload(pass, floor.count, true);
    draw_instances(pass, floor.count, GL_BACK, 0);
    return true;
}

bool side_pass_draw(side_pass *pass, terrain_scene *scene, const render_settings *settings,
                    talus_error *error)
{
    if (!follow_terrain(pass, scene->terrain, error) ||
        !device_use_program(&pass->program, RESOURCE_side_vert, RESOURCE_side_frag, "", error))
        return false;
    const talus_vec3 eye = settings->camera.position;
    drawn_ground grounds[2];
    const int count = drawn_grounds(scene, settings, grounds);
    glEnable(GL_SCISSOR_TEST);
    bool drawn = true;
    for (const drawn_ground *ground = grounds; drawn && ground < grounds + count; ground++) {
        const double water =
            talus_max(ground->sea_level * ground->exaggeration, pass->sides.floor_z);
        glUniform1f(glGetUniformLocation(pass->program, "floor_z"),
                    (float)(pass->sides.floor_z - eye.z));
        glUniform1f(glGetUniformLocation(pass->program, "top_z"), (float)(ground->high - eye.z));
        glUniform1f(glGetUniformLocation(pass->program, "water_z"), (float)(water - eye.z));
        glScissor(ground->left, 0, ground->right - ground->left, settings->camera.height);
        drawn = draw_walls(pass, ground, &settings->camera, error) &&
                draw_floor(pass, ground, eye, error);
    }
    glDisable(GL_SCISSOR_TEST);
    return drawn;
}

void side_pass_release(side_pass *pass)
{
    glDeleteProgram(pass->program);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(1, &pass->buffer);
    talus_sides_release(&pass->sides);
    free(pass->instances);
    *pass = (side_pass){0};
}
