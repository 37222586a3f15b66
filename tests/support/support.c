#include "support/support.h"

#include "platform/system.h"
#include "util/file.h"

#include <stdio.h>

talus_terrain *random_terrain(talus_random *random, int width, int height)
{
    talus_error error;
    talus_terrain *const terrain = talus_terrain_begin(width, height, &error);
    require(terrain, "%s", error.message);
    terrain->cell_x = talus_random_real(random, 5, 30);
    terrain->cell_y = terrain->cell_x * talus_random_real(random, 0.6, 1.6);
    const double base = talus_random_real(random, -500, 2000);
    const double relief = talus_random_real(random, 10, 200);
    const double roughness = talus_random_real(random, 0, 4);
    const double phase = talus_random_real(random, 0, 7);
    const bool whole = talus_random_int(random, 0, 1);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            const double waves = sin(column * 0.07 + phase) * cos(row * 0.05 - phase) +
                                 0.3 * sin(column * 0.19 + row * 0.23);
            const double z = base + relief * waves + talus_random_real(random, 0, roughness);
            terrain->heights[talus_sample_number(terrain, column, row)] =
                (float)(whole ? round(z) : z);
        }
    require(talus_terrain_finish(terrain, (talus_compute){0}, &error), "%s", error.message);
    return terrain;
}

talus_camera random_camera(talus_random *random, const talus_terrain *terrain)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    talus_camera camera = {.width = 320, .height = 200};
    camera.position.x = extent.x * talus_random_real(random, -0.6, 0.6);
    camera.position.y = extent.y * talus_random_real(random, -0.6, 0.6);
    camera.position.z = talus_terrain_height(terrain, camera.position.x, camera.position.y) +
                        terrain->cell_x * exp(talus_random_real(random, -1, 4));
    camera.heading = talus_random_real(random, 0, 360);
    camera.pitch = talus_random_real(random, -90, 30);
    camera.fov = talus_random_real(random, 30, 100);
    return camera;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *const stream = fopen(path, "wb");
    require(stream, "cannot write %s", path);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

void assert_holds(const char *path, const char *expected)
{
    size_t size;
    char *const text = talus_file_read(path, 99, &size, NULL);
    require(text, "%s is missing", path);
    assert_string_equal(text, expected);
    free(text);
}

static void count_entry(void *count, const char *name)
{
    *(int *)count += name[0] != '.';
}

int count_threads(void)
{
    int count = 0;
    if (!TALUS_HAS_DRIVES) /* Wine would list its server's threads */
        talus_folder_list("/proc/self/task", count_entry, &count);
    return count;
}

int skipped(const char *reason)
{
    printf("Skipped: %s\n", reason);
    return 77;
}
