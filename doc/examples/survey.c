/* libtalus with no window: load or make a terrain, ask about its ground, and save it as a mesh.
 *
 *     survey [HEIGHT_FILE] */
#include <talus/talus.h>

#include <stdio.h>

static bool survey(const talus_terrain *terrain, talus_mesh *mesh, talus_error *error)
{
    const talus_terrain_info info = talus_terrain_describe(terrain);
    const talus_vec3 mast = {0, 0, talus_terrain_height(terrain, 0, 0) + 50};
    printf("%dx%d samples; the ground at the centre is at %.1f\n", info.width, info.height,
           mast.z - 50);
    talus_vec3 hit;
    if (talus_terrain_ray(terrain, mast, (talus_vec3){0, 1, -0.1}, &hit))
        printf("from a mast there, looking north and a little down, it is %.1f away\n", hit.y);

    /* With no camera, the mesh covers the whole terrain alike. */
    const talus_limits limits = {.variance = (info.max - info.min) / 100,
                                 .max_count = TALUS_UNLIMITED};
    talus_export_desc file = {.path = "survey.stl", .terrain = terrain};
    if (!talus_mesh_update(mesh, NULL, &limits, error) ||
        !talus_mesh_arrays(mesh, true, &file.arrays, error) || !talus_export(&file, NULL, error))
        return false;
    printf("%s has %zu triangles, at most %.2f off\n", file.path, file.arrays.triangle_count,
           talus_arrays_error(&file.arrays, terrain));
    return true;
}

int main(int count, char **arguments)
{
    talus_error error;
    talus_terrain *const terrain =
        count > 1 ? talus_terrain_load(&(talus_load_desc){.path = arguments[1]}, &error)
                  : talus_terrain_generate(&(talus_generate_desc){.width = 257}, &error);
    talus_bintree *const tree = terrain ? talus_bintree_create(terrain, NULL, &error) : NULL;
    talus_mesh *const mesh = tree ? talus_mesh_create(tree, &error) : NULL;

    const bool done = mesh && survey(terrain, mesh, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);

    talus_mesh_destroy(mesh);
    talus_bintree_destroy(tree);
    talus_terrain_destroy(terrain);
    return !done;
}
