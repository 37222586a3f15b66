/* libtalus in a renderer of your own: a mesh for each frame's camera, drawn from its arrays.
 * OpenGL 1.1 keeps this short, as it needs no loader and no shaders.
 *
 *     flyover [FRAMES] */
#include <talus/talus.h>

#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double RADIANS = 3.14159265358979 / 180;

/* The texture's coordinates follow from x and y, so the vertices need none. */
static void set_texture(talus_drape colours)
{
    const double width = colours.east - colours.west, height = colours.north - colours.south;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, colours.image.width, colours.image.height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, colours.image.pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, GL_OBJECT_LINEAR);
    glTexGeni(GL_T, GL_TEXTURE_GEN_MODE, GL_OBJECT_LINEAR);
    glTexGendv(GL_S, GL_OBJECT_PLANE, (double[]){1 / width, 0, 0, -colours.west / width});
    glTexGendv(GL_T, GL_OBJECT_PLANE, (double[]){0, -1 / height, 0, colours.north / height});
    glEnable(GL_TEXTURE_GEN_S);
    glEnable(GL_TEXTURE_GEN_T);
    glEnable(GL_TEXTURE_2D);
}

static void draw(const talus_camera *camera, const talus_arrays *arrays)
{
    const double near = 10, top = near * tan(camera->fov / 2 * RADIANS);
    const double right = top * camera->width / camera->height;
    glViewport(0, 0, camera->width, camera->height);
    glClearColor(0.7F, 0.8F, 0.9F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-right, right, -top, top, near, 1e5);
    glRotated(-90 - camera->pitch, 1, 0, 0);
    glRotated(camera->heading, 0, 0, 1);
    glTranslated(-camera->position.x, -camera->position.y, -camera->position.z);

    glEnableClientState(GL_VERTEX_ARRAY);
    glVertexPointer(3, GL_FLOAT, 0, arrays->positions);
    glDrawElements(GL_TRIANGLES, (GLsizei)(3 * arrays->triangle_count), GL_UNSIGNED_INT,
                   arrays->indices);
}

static bool fly(GLFWwindow *window, const talus_terrain *terrain, talus_mesh *mesh, long frames,
                talus_error *error)
{
    const talus_limits limits = {
        .variance = TALUS_OFF, .pixel_error = 2, .queue = TALUS_QUEUE_PRIORITY};
    talus_camera camera = {.pitch = -20, .fov = 60};
    talus_arrays arrays = {0};
    for (; frames != 0 && !glfwWindowShouldClose(window); frames--) {
        camera.heading = 6 * glfwGetTime();
        camera.position = (talus_vec3){-4000 * sin(camera.heading * RADIANS),
                                       -4000 * cos(camera.heading * RADIANS),
                                       talus_terrain_describe(terrain).max};
        glfwGetFramebufferSize(window, &camera.width, &camera.height);
        if (!talus_mesh_update(mesh, &camera, &limits, error) ||
            !talus_mesh_arrays(mesh, false, &arrays, error))
            return false;
        draw(&camera, &arrays);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    printf("the last frame had %zu triangles\n", arrays.triangle_count);
    return true;
}

int main(int count, char **arguments)
{
    GLFWwindow *const window =
        glfwInit() ? glfwCreateWindow(960, 540, "flyover", NULL, NULL) : NULL;
    talus_error error = {.message = "cannot open a window"};
    talus_terrain *const terrain =
        window ? talus_terrain_generate(&(talus_generate_desc){.seed = 1}, &error) : NULL;
    talus_surface *const surface = terrain ? talus_surface_create(terrain, NULL, &error) : NULL;
    talus_bintree *const tree = surface ? talus_bintree_create(terrain, NULL, &error) : NULL;
    talus_mesh *const mesh = tree ? talus_mesh_create(tree, &error) : NULL;

    if (mesh) {
        glfwMakeContextCurrent(window);
        set_texture(talus_surface_colours(surface));
    }
    const bool done =
        mesh && fly(window, terrain, mesh, count > 1 ? strtol(arguments[1], NULL, 10) : -1, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);

    talus_mesh_destroy(mesh);
    talus_bintree_destroy(tree);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
    glfwTerminate();
    return !done;
}
