/* Loading a track from a file. */
#include "talus/georeference.h"
#include "talus/sources.h"
#include "terrain/io/vector.h"
#include "terrain/track.h"
#include "util/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool talus_is_track_file(const char *path)
{
    size_t size;
    FILE *const stream = path ? talus_file_open(path, &size, NULL) : NULL;
    if (!stream)
        return false;
    char head[4096];
    head[fread(head, 1, sizeof head - 1, stream)] = '\0';
    fclose(stream);
    size_t start;
    const talus_vector_format format = talus_vector_format_of(head, &start);
    /* Raw heights may start with a brace too. */
    if (format == TALUS_VECTOR_GEOJSON)
        return strstr(head, "\"type\"") != NULL;
    return format == TALUS_VECTOR_ZIP ? talus_path_ends_with(path, ".kmz")
                                      : format != TALUS_VECTOR_NONE;
}

static bool check_features(const talus_features *features, talus_error *error)
{
    if (features->point_count == 0 && features->unplaced > 0)
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "has no lines or points: their coordinates are missing, null or NaN");
    if (features->point_count == 0)
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "has no lines or points of its own; links are not followed");
    for (size_t i = 0; i < features->point_count; i++) {
        const talus_vec2 at = features->points[i];
        if (isnan(at.x + at.y))
            return talus_fail(error, TALUS_ERROR_FORMAT,
                              "has a line with a coordinate that is NaN");
        if (!(fabs(at.y) <= 90 && fabs(at.x) <= 360))
            return talus_fail(
                error, TALUS_ERROR_FORMAT,
                "has a point at latitude %.10g, longitude %.10g; are the two swapped, "
                "or not in degrees?",
                at.y, at.x);
    }
    return true;
}

static talus_track *read_track(talus_loader *loader, char *bytes, const talus_terrain *terrain)
{
    talus_features features = {0};
    const bool read = talus_vector_read(loader, bytes, &features) &&
                      check_features(&features, loader->error) && talus_loader_report(loader, 1);
    talus_track *const track =
        read ? talus_track_from_features(&features, terrain, loader->error) : NULL;
    free(features.points);
    free(features.parts);
    free(features.names);
    return track;
}

talus_track *talus_track_load(const talus_track_desc *desc, const talus_terrain *terrain,
                              talus_error *error)
{
    if (!talus_given(desc, error) || !talus_given(terrain, error))
        return NULL;
    if (desc->size < sizeof *desc || !desc->path) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "a talus_track_desc needs a size and a path");
        return NULL;
    }
    const talus_load_desc load = {.path = desc->path, .progress = desc->progress};
    talus_loader loader = {.desc = &load, .error = error, .stage_to = 1};
    char *const bytes = talus_file_read(desc->path, TALUS_MAX_TRACK_BYTES, &loader.size, error);
    if (!bytes)
        return NULL;
    /* With no points to convert, this only fails if the terrain has no degrees. */
    const bool has_degrees = talus_terrain_from_degrees(terrain, NULL, 0, NULL, error);
    talus_track *const track = has_degrees ? read_track(&loader, bytes, terrain) : NULL;
    free(bytes);
    if (!track)
        talus_error_prefix(error, desc->path);
    else if (talus_sources_add(talus_terrain_sources(terrain), desc->path, error))
        return track;
    talus_track_destroy(track);
    return NULL;
}
