#include "graphics/roam/exact_error.h"

#include <stdlib.h>

#if TALUS_HAS_AVX2
#include <immintrin.h>
#endif

enum { SCANNED_LEVEL = 4 }; /* squares of the pyramid this small are read sample by sample */

/* base + x * column + y * row, with both counted from the triangle's first corner. */
typedef struct linear {
    double base, x, y;
} linear;

typedef struct box {
    int west, north, east, south; /* all included */
} box;

typedef struct search {
    const talus_error_scan *source;
    talus_point origin; /* the triangle's first corner */
    double origin_height;
    box bounds;
    linear edges[3]; /* not negative inside the triangle */
    /* Heights are multiplied by twice the area, so that the plane needs no division. */
    double scale;
    linear plane;
    double worst; /* the largest error so far, times `scale` */
} search;

/* The largest value of `f` in a box. */
static double max_in_box(const search *s, linear f, box b)
{
    return f.base + f.x * ((f.x > 0 ? b.east : b.west) - s->origin.x) +
           f.y * ((f.y > 0 ? b.south : b.north) - s->origin.y);
}

static TALUS_INLINE double scan_samples(const search *s, box b)
{
    double worst = s->worst;
    for (int row = b.north; row <= b.south; row++) {
        const float *const heights = talus_heights_from(&s->source->heights, 0, row);
        const double y = row - s->origin.y;
#pragma omp simd reduction(max : worst)
        for (int column = b.west; column <= b.east; column++) {
            const double x = column - s->origin.x;
            double inside = s->edges[0].base + s->edges[0].y * y + s->edges[0].x * x;
            inside = talus_min(inside, s->edges[1].base + s->edges[1].y * y + s->edges[1].x * x);
            inside = talus_min(inside, s->edges[2].base + s->edges[2].y * y + s->edges[2].x * x);
            const double gap = fabs((heights[column] - s->origin_height) * s->scale -
                                    (s->plane.x * x + s->plane.y * y));
            const double counted = inside >= 0 ? gap : 0;
            worst = counted > worst ? counted : worst;
        }
    }
    return worst;
}

static TALUS_AVX2 double scan_samples_avx2(const search *s, box b)
{
    return scan_samples(s, b);
}

static void scan_box(search *s, box b)
{
    s->worst = s->source->avx2 ? scan_samples_avx2(s, b) : scan_samples(s, b);
}

static void search_square(search *s, int level, int i, int j)
{
    const talus_pyramid *const pyramid = s->source->pyramid;
    const box b = {talus_maxi(i << level, s->bounds.west), talus_maxi(j << level, s->bounds.north),
                   talus_mini((i + 1) << level, s->bounds.east),
                   talus_mini((j + 1) << level, s->bounds.south)};
    if (b.west >= b.east || b.north >= b.south)
        return;
    for (int k = 0; k < 3; k++)
        if (max_in_box(s, s->edges[k], b) < 0)
            return;
    const talus_range range = talus_pyramid_block(pyramid, level, i, j);
    const double above = (range.high - s->origin_height) * s->scale +
                         max_in_box(s, (linear){0, -s->plane.x, -s->plane.y}, b);
    const double below = max_in_box(s, s->plane, b) - (range.low - s->origin_height) * s->scale;
    if (talus_max(above, below) <= s->worst)
        return;
    if (level <= SCANNED_LEVEL)
        scan_box(s, b);
    else
        for (int k = 0; k < 4; k++)
            search_square(s, level - 1, 2 * i + k % 2, 2 * j + k / 2);
}

double talus_triangle_error(const talus_error_scan *scan, talus_triangle triangle, double at_least)
{
    const talus_height_view *const heights = &scan->heights;
    talus_point at[3];
    for (int k = 0; k < 3; k++)
        at[k] = (talus_point){(int32_t)(triangle.corners[k] % (uint32_t)heights->region.width),
                              (int32_t)(triangle.corners[k] / (uint32_t)heights->region.width)};
    const talus_point b = talus_point_sub(at[1], at[0]), c = talus_point_sub(at[2], at[0]);
    const double area = (double)b.x * c.y - (double)b.y * c.x, sign = area > 0 ? 1 : -1;
    /* A triangle of half a cell or less has no samples but its corners. */
    if (fabs(area) <= 1)
        return at_least;
    const linear to_b = {0, sign * c.y, -sign * c.x}, to_c = {0, -sign * b.y, sign * b.x};
    const double origin_height = heights->samples[triangle.corners[0]];
    const double rise_b = heights->samples[triangle.corners[1]] - origin_height;
    const double rise_c = heights->samples[triangle.corners[2]] - origin_height;
    search s = {
        .source = scan,
        .origin = at[0],
        .origin_height = origin_height,
        .bounds = {talus_mini(at[0].x, talus_mini(at[1].x, at[2].x)),
                   talus_mini(at[0].y, talus_mini(at[1].y, at[2].y)),
                   talus_maxi(at[0].x, talus_maxi(at[1].x, at[2].x)),
                   talus_maxi(at[0].y, talus_maxi(at[1].y, at[2].y))},
        .edges = {to_b, to_c, {fabs(area), -to_b.x - to_c.x, -to_b.y - to_c.y}},
        .scale = fabs(area),
        .plane = {0, rise_b * to_b.x + rise_c * to_c.x, rise_b * to_b.y + rise_c * to_c.y},
        .worst = at_least * fabs(area),
    };
    if (fabs(area) <= 4 << 2 * SCANNED_LEVEL)
        scan_box(&s, s.bounds);
    else
        search_square(&s, scan->pyramid->top, 0, 0);
    return s.worst > at_least * s.scale ? s.worst / s.scale : at_least;
}

/* A diamond's two triangles as one surface, folded along the hypotenuse. From its centre,
 *
 *     height(x, y) = middle + slope_x * x + slope_y * y + fold * |to_apex.x * x + to_apex.y * y| */
typedef struct folded_plane {
    const float *centre;
    ptrdiff_t stride;
    talus_point to_apex;
    double middle, slope_x, slope_y, fold;
} folded_plane;

static TALUS_INLINE folded_plane plane_of_diamond(const talus_height_view *heights,
                                                  talus_point centre, talus_point to_end)
{
    const talus_point to_apex = talus_point_turn(to_end);
    const float *const at = talus_heights_from(heights, centre.x, centre.y);
    const ptrdiff_t stride = (ptrdiff_t)heights->stride;
    const ptrdiff_t along = to_end.y * stride + to_end.x, across = to_apex.y * stride + to_apex.x;
    const double share = 0.5 / (to_end.x * to_end.x + to_end.y * to_end.y);
    const double ends = (double)at[along] + at[-along];
    const double rise = ((double)at[along] - at[-along]) * share;
    const double tilt = ((double)at[across] - at[-across]) * share;
    return (folded_plane){at,
                          stride,
                          to_apex,
                          ends / 2,
                          rise * to_end.x + tilt * to_apex.x,
                          rise * to_end.y + tilt * to_apex.y,
                          ((double)at[across] + at[-across] - ends) * share};
}

/* How far row `y` runs either side of the centre, leaving out the diamond's outer edges. */
static TALUS_INLINE int half_row(int radius, bool axis_aligned, int y)
{
    return radius - 1 - (axis_aligned ? 0 : abs(y));
}

static TALUS_INLINE double plane_error(const folded_plane *plane, int radius, bool axis_aligned)
{
    double worst = 0;
    for (int y = 1 - radius; y < radius; y++)
        for (int x = -half_row(radius, axis_aligned, y); x <= half_row(radius, axis_aligned, y);
             x++) {
            const double height = plane->middle + plane->slope_y * y + plane->slope_x * x +
                                  plane->fold * abs(plane->to_apex.x * x + plane->to_apex.y * y);
            worst = talus_max(worst, fabs(plane->centre[y * plane->stride + x] - height));
        }
    return worst;
}

#if TALUS_HAS_AVX2
/* Four samples of a row at a time. The radius must be 4 or more, or the last vector of a row could
 * read past the heights. */
static TALUS_AVX2 double plane_error_avx2(const folded_plane *plane, int radius, bool axis_aligned)
{
    const __m256d sign = _mm256_set1_pd(-0.0), four = _mm256_set1_pd(4);
    const __m256d slope_x = _mm256_set1_pd(plane->slope_x), fold = _mm256_set1_pd(plane->fold);
    const __m256d apex_x = _mm256_set1_pd(plane->to_apex.x);
    __m256d worst = _mm256_setzero_pd();
    for (int y = 1 - radius; y < radius; y++) {
        const int last = half_row(radius, axis_aligned, y);
        const float *const row = plane->centre + y * plane->stride;
        const __m256d end = _mm256_set1_pd(last);
        const __m256d start = _mm256_set1_pd(plane->middle + plane->slope_y * y);
        const __m256d apex_y = _mm256_set1_pd(plane->to_apex.y * y);
        __m256d x = _mm256_sub_pd(_mm256_setr_pd(0, 1, 2, 3), end);
        __m256d row_worst = _mm256_setzero_pd();
        for (int column = -last; column <= last; column += 4, x = _mm256_add_pd(x, four)) {
            const __m256d from_fold = _mm256_add_pd(_mm256_mul_pd(apex_x, x), apex_y);
            const __m256d height =
                _mm256_add_pd(_mm256_add_pd(start, _mm256_mul_pd(slope_x, x)),
                              _mm256_mul_pd(fold, _mm256_andnot_pd(sign, from_fold)));
            const __m256d gap = _mm256_sub_pd(_mm256_cvtps_pd(_mm_loadu_ps(row + column)), height);
            const __m256d inside = _mm256_cmp_pd(x, end, _CMP_LE_OQ);
            row_worst =
                _mm256_max_pd(row_worst, _mm256_and_pd(_mm256_andnot_pd(sign, gap), inside));
        }
        worst = _mm256_max_pd(worst, row_worst);
    }
    const __m128d pair = _mm_max_pd(_mm256_castpd256_pd128(worst), _mm256_extractf128_pd(worst, 1));
    return _mm_cvtsd_f64(_mm_max_sd(pair, _mm_unpackhi_pd(pair, pair)));
}
#else
#define plane_error_avx2 plane_error
#endif

/* For a radius of 2. With `to_end` a constant, the loops unroll into a handful of sums. */
static TALUS_INLINE double small_error(const talus_height_view *heights, talus_point centre,
                                       int end_x, int end_y)
{
    const folded_plane plane = plane_of_diamond(heights, centre, (talus_point){end_x, end_y});
    return plane_error(&plane, 2, end_x && end_y);
}

double talus_diamond_error(const talus_error_scan *scan, talus_point centre, talus_point to_end)
{
    const talus_height_view *const heights = &scan->heights;
    const int radius = talus_maxi(to_end.x, to_end.y);
    if (radius == 2) {
        if (to_end.x == 0)
            return small_error(heights, centre, 0, 2);
        if (to_end.y == 0)
            return small_error(heights, centre, 2, 0);
        return to_end.y > 0 ? small_error(heights, centre, 2, 2)
                            : small_error(heights, centre, 2, -2);
    }
    const folded_plane plane = plane_of_diamond(heights, centre, to_end);
    const bool axis_aligned = to_end.x && to_end.y;
    return scan->avx2 && radius >= 4 ? plane_error_avx2(&plane, radius, axis_aligned)
                                     : plane_error(&plane, radius, axis_aligned);
}
