#include "graphics/annotations.h"

#include "math/scalar.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* Brighter than any ground, and apart from the blue of water. */
static const talus_rgba COLOURS[] = {{255, 214, 30, 255}, {255, 100, 200, 255},
                                     {70, 235, 235, 255}, {255, 115, 55, 255},
                                     {160, 245, 80, 255}, {190, 150, 255, 255}};

static void build_strip_tree(const talus_vec2 *points, size_t first, size_t last, float *deviations)
{
    if (last - first < 2)
        return;
    const talus_vec2 from = points[first];
    const talus_vec2 chord = {points[last].x - from.x, points[last].y - from.y};
    const double per_square = 1 / talus_max(chord.x * chord.x + chord.y * chord.y, 1e-300);
    double worst_square = 0;
    for (size_t i = first + 1; i < last; i++) {
        const double x = points[i].x - from.x, y = points[i].y - from.y;
        const double along = talus_clamp((x * chord.x + y * chord.y) * per_square, 0, 1);
        const double off_x = x - along * chord.x, off_y = y - along * chord.y;
        worst_square = talus_max(worst_square, off_x * off_x + off_y * off_y);
    }
    const size_t middle = strip_middle(first, last);
    deviations[middle] = (float)sqrt(worst_square);
    build_strip_tree(points, first, middle, deviations);
    build_strip_tree(points, middle, last, deviations);
}

static void place_titles(scene_track *track, const talus_track_info *info)
{
    const talus_track_line *longest = NULL;
    for (size_t i = 0; i < info->line_count; i++) {
        const talus_track_line *const line = &info->lines[i];
        const bool same_feature = longest && longest->name == line->name;
        if (!*line->name || (same_feature && line->count <= longest->count))
            continue;
        longest = line;
        track->title_count += !same_feature;
        const talus_vec2 a = line->points[(line->count - 1) / 2], b = line->points[line->count / 2];
        track->titles[track->title_count - 1] =
            (talus_track_mark){line->name, {(a.x + b.x) / 2, (a.y + b.y) / 2}};
    }
}

bool scene_track_load(scene_track *track, const talus_track_desc *desc,
                      const talus_terrain *terrain, talus_error *error)
{
    *track = (scene_track){.track = talus_track_load(desc, terrain, error)};
    if (!track->track)
        return false;
    const talus_track_info info = talus_track_describe(track->track);
    const size_t path_size = strlen(desc->path) + 1;
    track->path = talus_allocate(path_size, 1, error);
    track->deviations = talus_allocate(info.point_count + 1, sizeof *track->deviations, error);
    track->titles = talus_allocate(info.line_count + 1, sizeof *track->titles, error);
    if (!track->path || !track->deviations || !track->titles)
        return false;
    memcpy(track->path, desc->path, path_size);
    track->sources = talus_terrain_sources(terrain);
    for (size_t i = 0, first = 0; i < info.line_count; first += info.lines[i++].count)
        build_strip_tree(info.lines[i].points, 0, info.lines[i].count - 1,
                         track->deviations + first);
    place_titles(track, &info);
    return true;
}

void scene_track_release(scene_track *track)
{
    talus_sources_remove(track->sources, track->path);
    talus_track_destroy(track->track);
    free(track->path);
    free(track->deviations);
    free(track->titles);
    *track = (scene_track){0};
}

bool annotations_add_track(annotation_set *set, scene_track *track, talus_error *error)
{
    int slot = 0;
    while (slot < set->track_count && strcmp(set->tracks[slot].path, track->path) != 0)
        slot++;
    if (slot == MAX_TRACKS)
        return talus_fail(error, TALUS_ERROR_LIMIT, "%s: at most %d files can be shown at once",
                          track->path, MAX_TRACKS);
    scene_track_release(&set->tracks[slot]);
    set->tracks[slot] = *track;
    set->tracks[slot].colour = COLOURS[(size_t)slot % TALUS_COUNT(COLOURS)];
    set->track_count = talus_maxi(set->track_count, slot + 1);
    *track = (scene_track){0};
    return true;
}

void annotations_clear_tracks(annotation_set *set)
{
    while (set->track_count > 0)
        scene_track_release(&set->tracks[--set->track_count]);
}

bool annotations_add_mark(annotation_set *set, const typed_mark *mark, talus_error *error)
{
    if (set->mark_count == MAX_TYPED_MARKS)
        return talus_fail(error, TALUS_ERROR_LIMIT, "there can be at most %d marks",
                          MAX_TYPED_MARKS);
    if (!talus_reserve(&set->marks, &set->mark_capacity, set->mark_count + 1, sizeof *mark, error))
        return false;
    set->marks[set->mark_count++] = *mark;
    return true;
}

void annotations_clear_marks(annotation_set *set)
{
    free(set->marks);
    set->marks = NULL;
    set->mark_count = set->mark_capacity = 0;
}
