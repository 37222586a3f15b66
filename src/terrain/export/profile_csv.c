/* A profile as comma-separated values. */
#include "platform/system.h"
#include "talus/measure.h"
#include "util/error.h"
#include "util/output.h"

bool talus_profile_write(const talus_profile *profile, const talus_terrain *terrain,
                         const char *path, talus_error *error)
{
    talus_output output;
    if (!talus_given(profile, error) || !talus_given(profile->points, error) ||
        !talus_given(terrain, error) || !talus_given(path, error) ||
        !talus_output_begin(&output, path, talus_terrain_sources(terrain), error))
        return false;
    const bool has_degrees = talus_terrain_has_degrees(terrain);
    fprintf(output.stream, "distance,height,x,y,%ssight_height,void\n",
            has_degrees ? "lat,lon," : "");
    for (size_t i = 0; i < profile->count && !ferror(output.stream); i++) {
        const talus_profile_point *const point = &profile->points[i];
        char degrees[64] = "", line[256];
        if (has_degrees)
            talus_plain_print(degrees, sizeof degrees, "%.9f,%.9f,", point->degrees.latitude,
                              point->degrees.longitude);
        talus_plain_print(line, sizeof line, "%.12g,%.9g,%.12g,%.12g,%s%.9g,%d\n", point->distance,
                          point->height, point->at.x, point->at.y, degrees, point->sight_height,
                          point->invented);
        fputs(line, output.stream);
    }
    return talus_output_finish(&output, 1, error);
}
