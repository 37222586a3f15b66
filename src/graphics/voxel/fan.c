#include "graphics/voxel/fan.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/terrain.h"

/* A level camera's rays are parallel on the picture. They are taken to meet very far below it. */
static const double LEAST_TILT = 1e-9;

typedef struct interval {
    double low, high;
} interval;

/* Keeps the part where slope * x + base is not negative. */
static void keep_positive(interval *range, double slope, double base)
{
    if (slope > 0)
        range->low = talus_max(range->low, -base / slope);
    else if (slope < 0)
        range->high = talus_min(range->high, -base / slope);
    else if (base < 0)
        range->high = -INFINITY;
}

/* Lays a fan's lines on the picture. They run right or down if `ascending`, or else the other way.
 * The rays meet at (x, y), where pixels have their centres at whole numbers. */
static talus_fan orient_fan(const talus_view *view, bool sideways, bool ascending, bool from_below,
                            double x, double y)
{
    const double pixel = 2 * view->tan_y / view->height;
    const talus_vec3 right = talus_vec3_scale(view->right, pixel);
    const talus_vec3 down = talus_vec3_scale(view->up, -pixel);
    const int lines = sideways ? view->width : view->height, sense = ascending ? 1 : -1;
    const int line_0 = ascending ? 0 : lines - 1;
    const int column_0 = sideways ? line_0 : 0, row_0 = sideways ? 0 : line_0;
    /* Opposite fans share no line. */
    const int split = talus_pixel_from(sideways ? x : y, lines);
    const int own_split = ascending ? split : lines - split;
    talus_fan fan = {
        .sideways = sideways,
        .first_line = from_below ? own_split : 0,
        .end_line = from_below ? lines : own_split,
        .length = sideways ? view->height : view->width,
        .origin = (ptrdiff_t)row_0 * view->width + column_0,
        .line_pitch = sideways ? sense : sense * view->width,
        .pixel_pitch = sideways ? view->width : 1,
        .corner = talus_view_ray(view, column_0 + 0.5, row_0 + 0.5),
        .per_line = talus_vec3_scale(sideways ? right : down, sense),
        .per_pixel = sideways ? down : right,
        .centre = sideways ? y : x,
        .centre_line = ((sideways ? x : y) - line_0) * sense,
    };
    fan.to_line = talus_vec3_along(talus_vec3_scale(fan.per_line, 1 / (pixel * pixel)),
                                   view->forward, (lines - 1) / 2.0);
    return fan;
}

/* Spaces the rays on the line where they are furthest apart, to cover 45 degrees either side.
 * Returns false if the fan misses the picture. */
static bool spread_rays(talus_fan *fan, bool from_below, double spacing)
{
    if (fan->first_line == fan->end_line)
        return false;
    const double to_first = fabs(fan->first_line - fan->centre_line);
    const double to_last = fabs(fan->end_line - 1 - fan->centre_line);
    const double reach = talus_max(talus_max(to_first, to_last), 1);
    const double least_spread = talus_max(talus_min(to_first, to_last) / reach, 1e-9);
    const double before = -fan->centre, beyond = fan->length - 1 - fan->centre;
    const double low = talus_max(-reach, talus_min(before, before / least_spread));
    const double high = talus_min(reach, talus_max(beyond, beyond / least_spread));
    if (low > high)
        return false;
    fan->per_reach = (from_below ? 1 : -1) / reach;
    fan->spacing = spacing;
    fan->first_offset = floor(fan->centre + low) - fan->centre;
    fan->bundle_count = (int)((high - fan->first_offset) / spacing) / (TALUS_BUNDLE_RAYS - 1) + 1;
    return true;
}

int talus_fans_plan(talus_fan fans[TALUS_MAX_FANS], const talus_frame *frame)
{
    const talus_view *const view = &frame->view;
    const bool from_below = view->forward.z < LEAST_TILT;
    const double tilt = from_below ? talus_min(view->forward.z, -LEAST_TILT) : view->forward.z;
    const double x = (view->width - 1) / 2.0;
    const double y =
        (view->height - 1) / 2.0 - view->up.z / tilt * view->height / (2 * view->tan_y);
    const double spacing = frame->settings.columns == TALUS_COLUMNS_HALF ? 2 : 1;
    int count = 0;
    for (int side = 0; side < TALUS_MAX_FANS; side++) {
        fans[count] = orient_fan(view, side < 2, side % 2 == 0, from_below, x, y);
        count += spread_rays(&fans[count], from_below, spacing);
    }
    return count;
}

static void find_lines(talus_bundle *bundle, const talus_fan *fan)
{
    const double width = (TALUS_BUNDLE_RAYS - 1) * fan->spacing;
    const double from = (fan->first_offset + bundle->number * width) * fan->per_reach;
    const double to = from + width * fan->per_reach;
    interval lines = {fan->first_line, fan->end_line};
    keep_positive(&lines, -from, fan->length + 1 - fan->centre + from * fan->centre_line);
    keep_positive(&lines, to, 2 + fan->centre - to * fan->centre_line);
    bundle->first_line = talus_pixel_from(lines.low, fan->end_line);
    bundle->end_line = talus_pixel_from(lines.high, fan->end_line);
}

/* The stretch of a ray that is over the world, and where even the highest ground would not fall
 * short of the bundle's first line. */
static interval stretch_in_sight(const talus_frame *frame, const talus_fan *fan, int first_line,
                                 talus_vec3 heading, double range)
{
    interval stretch = {0, range};
    if (!frame->settings.wrap) {
        keep_positive(&stretch, heading.x, -frame->x.before);
        keep_positive(&stretch, -heading.x, frame->x.beyond);
        keep_positive(&stretch, heading.y, -frame->y.before);
        keep_positive(&stretch, -heading.y, frame->y.beyond);
    }
    const talus_vec3 above = talus_vec3_along(fan->to_line, frame->view.forward, 1 - first_line);
    const double ceiling = frame->ceiling * frame->voxels->surface->terrain->exaggeration;
    const double onward = talus_vec3_dot(above, heading);
    if (above.z > 0) {
        keep_positive(&stretch, onward, above.z * ceiling);
        stretch.low = talus_max(stretch.low, frame->clear * above.z / talus_max(onward, above.z));
    }
    return stretch.low < stretch.high ? stretch : (interval){0, 0};
}

void talus_bundle_aim(talus_bundle *bundle, const talus_frame *frame, const talus_fan *fan,
                      int number)
{
    bundle->number = number;
    find_lines(bundle, fan);
    /* Measured from the middle of the fan's widest line, where no great numbers cancel. */
    const double widest = fan->centre_line + 1 / fan->per_reach;
    const talus_vec3 middle = talus_vec3_along(talus_vec3_along(fan->corner, fan->per_line, widest),
                                               fan->per_pixel, fan->centre);
    const bool interleaved = frame->settings.columns == TALUS_COLUMNS_INTERLEAVED;
    for (int slot = 0; slot < TALUS_BUNDLE_RAYS; slot++) {
        const int half = slot / (TALUS_BUNDLE_RAYS / 2);
        const int ray = interleaved ? 2 * slot % TALUS_BUNDLE_RAYS + half : slot;
        const double offset =
            fan->first_offset + (number * (TALUS_BUNDLE_RAYS - 1) + ray) * fan->spacing;
        talus_vec3 heading = talus_vec3_along(middle, fan->per_pixel, offset);
        heading = talus_vec3_unit((talus_vec3){heading.x, heading.y, 0});
        const double range =
            interleaved && half ? talus_min(frame->short_range, frame->range) : frame->range;
        const interval stretch = stretch_in_sight(frame, fan, bundle->first_line, heading, range);
        bundle->x[slot] = (float)heading.x * frame->x.places_a_unit;
        bundle->y[slot] = (float)heading.y * frame->y.places_a_unit;
        bundle->depth_a_unit[slot] = (float)talus_vec3_dot(heading, frame->view.forward);
        bundle->line_a_unit[slot] = (float)talus_vec3_dot(heading, fan->to_line);
        bundle->enter[slot] = (float)stretch.low;
        bundle->leave[slot] = (float)stretch.high;
    }
}
