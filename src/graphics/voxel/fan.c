#include "graphics/voxel/fan.h"

#include "math/scalar.h"
#include "math/vector.h"

/* A level camera's vanishing point is at infinity. It is taken to look down by this much, in
 * radians, which puts the point very far below the image. */
static const double LEAST_PITCH = 1e-9;

static const double WIDEST_UPWARD_SPACING = 1.0 / 600; /* at a depth of 1 */
static const double MOST_RAYS_A_PIXEL = 4;

/* In the image's columns and rows. */
typedef struct vanishing_point {
    double column, row;
    bool is_nadir; /* higher ground is further from the nadir, and nearer to the zenith */
} vanishing_point;

static vanishing_point find_vanishing_point(const talus_view *view)
{
    const bool is_nadir = view->forward.z < LEAST_PITCH;
    const double sine = is_nadir ? talus_min(view->forward.z, -LEAST_PITCH) : view->forward.z;
    return (vanishing_point){.column = (view->width - 1) / 2.0,
                             .row = (view->height - 1) / 2.0 -
                                    view->up.z / sine * view->height / (2 * view->tan_y),
                             .is_nadir = is_nadir};
}

/* A fan without its rays. Its scanlines are numbered rightwards or downwards if `ascending`, and
 * otherwise leftwards or upwards. */
static talus_fan lay_scanlines(const talus_view *view, vanishing_point point, bool sideways,
                               bool ascending)
{
    const double pixel_size = 2 * view->tan_y / view->height;
    const talus_vec3 right = talus_vec3_scale(view->right, pixel_size);
    const talus_vec3 down = talus_vec3_scale(view->up, -pixel_size);
    const int count = sideways ? view->width : view->height, sign = ascending ? 1 : -1;
    const int start = ascending ? 0 : count - 1; /* the column or row that is scanline 0 */
    const int start_column = sideways ? start : 0, start_row = sideways ? 0 : start;
    /* Opposite fans round the same number, so each scanline belongs to exactly one of them. */
    const double across = sideways ? point.column : point.row;
    const int split = talus_ceil_within(across, count);
    const int first_past_point = ascending ? split : count - split;
    talus_fan fan = {
        .sideways = sideways,
        .first_scanline = point.is_nadir ? first_past_point : 0,
        .end_scanline = point.is_nadir ? count : first_past_point,
        .scanline_length = sideways ? view->height : view->width,
        .origin = (ptrdiff_t)start_row * view->width + start_column,
        .scanline_stride = sideways ? sign : sign * view->width,
        .pixel_stride = sideways ? view->width : 1,
        .corner = talus_view_ray(view, start_column + 0.5, start_row + 0.5),
        .per_scanline = talus_vec3_scale(sideways ? right : down, sign),
        .per_pixel = sideways ? down : right,
        .vanishing_pixel = sideways ? point.row : point.column,
        .vanishing_scanline = (across - start) * sign,
    };
    fan.to_scanline =
        talus_vec3_along(talus_vec3_scale(fan.per_scanline, 1 / (pixel_size * pixel_size)),
                         view->forward, (count - 1) / 2.0);
    return fan;
}

/* Puts rays `spacing` pixels apart on the scanline that is furthest from the vanishing point.
 * Returns false if the fan misses the image. */
static bool lay_rays(talus_fan *fan, vanishing_point point, double spacing)
{
    if (fan->first_scanline >= fan->end_scanline)
        return false;
    const double to_first = fabs(fan->first_scanline - fan->vanishing_scanline);
    const double to_last = fabs(fan->end_scanline - 1 - fan->vanishing_scanline);
    const double furthest = talus_max(talus_max(to_first, to_last), 1);
    const double least_spread = talus_max(talus_min(to_first, to_last) / furthest, 1e-9);
    /* The rays' offsets must reach both ends of every scanline, but stop at the diagonals, whose
     * offsets are -furthest and furthest. */
    const double start = -fan->vanishing_pixel;
    const double end = fan->scanline_length - 1 - fan->vanishing_pixel;
    const double low = talus_max(-furthest, talus_min(start, start / least_spread));
    const double high = talus_min(furthest, talus_max(end, end / least_spread));
    if (low > high)
        return false;
    fan->spread_per_scanline = (point.is_nadir ? 1 : -1) / furthest;
    fan->spacing = spacing;
    fan->first_offset = floor(fan->vanishing_pixel + low) - fan->vanishing_pixel;
    fan->sector_count = (int)((high - fan->first_offset) / spacing) / (TALUS_SECTOR_RAYS - 1) + 1;
    return true;
}

/* A pixel on a silhouette takes the depth of the nearest ray, which may be on its other side. Under
 * a camera that looks up, that matters most: the ground is a strip that is much of it silhouettes,
 * and it lies where the rays are furthest apart. So a pixel gets more rays, the larger it is and
 * the higher the camera looks. */
static double choose_spacing(const talus_frame *frame, vanishing_point point)
{
    if (frame->settings.columns == TALUS_COLUMNS_HALF)
        return 2;
    if (point.is_nadir || frame->settings.no_filter ||
        frame->settings.columns == TALUS_COLUMNS_INTERLEAVED)
        return 1;
    const double rays = ceil(frame->pixel_size / WIDEST_UPWARD_SPACING);
    return 1 / talus_min(rays * (1 + 2 * frame->view.forward.z), MOST_RAYS_A_PIXEL);
}

/* The rows at the top of the image that look up, if that is enough to show only sky. */
static int count_sky_rows(const talus_frame *frame, const talus_fan *downwards)
{
    if (frame->max_rise >= 0 || downwards->per_scanline.z >= 0)
        return 0;
    return talus_ceil_within(downwards->corner.z / -downwards->per_scanline.z - 1,
                             frame->view.height);
}

int talus_fans_plan(talus_fan fans[TALUS_MAX_FANS], const talus_frame *frame)
{
    const vanishing_point point = find_vanishing_point(&frame->view);
    const double spacing = choose_spacing(frame, point);
    talus_fan sky = lay_scanlines(&frame->view, point, false, true);
    const int sky_rows = count_sky_rows(frame, &sky);
    int count = 0;
    for (int side = 0; side < 4; side++) {
        const bool sideways = side < 2, ascending = side % 2 == 0;
        talus_fan *const fan = &fans[count];
        *fan = lay_scanlines(&frame->view, point, sideways, ascending);
        if (!sideways && ascending)
            fan->first_scanline = talus_maxi(fan->first_scanline, sky_rows);
        else if (!sideways)
            fan->end_scanline = talus_mini(fan->end_scanline, frame->view.height - sky_rows);
        count += lay_rays(fan, point, spacing);
    }
    sky.only_sky = true;
    sky.first_scanline = 0;
    sky.end_scanline = sky_rows;
    sky.sector_count = (sky_rows + TALUS_SKY_BAND_ROWS - 1) / TALUS_SKY_BAND_ROWS;
    fans[count] = sky;
    return count + (sky_rows > 0);
}
