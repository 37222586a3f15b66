#include "graphics/roam/exact_error.h"

#include "platform/simd.h"

#include <stdlib.h>

#if TALUS_HAS_AVX2
#include <immintrin.h>
#endif

enum { SCANNED_LEVEL = 4 }; /* blocks of the pyramid this small are read sample by sample */

/* base + x * column + y * row, with both counted from the triangle's first corner. */
typedef struct linear {
    double base, x, y;
} linear;

typedef struct box {
    int west, north, east, south; /* all included */
} box;

typedef struct search {
    const talus_terrain *terrain;
    bool avx2;
    talus_point origin;
    double origin_height;
    box bounds;
    linear edges[3]; /* not negative inside the triangle */
    /* Heights are multiplied by twice the area, so that the plane needs no division. */
    double scale;
    linear plane;
    double worst;
} search;

static double highest(const search *s, linear f, box b)
{
    return f.base + f.x * ((f.x > 0 ? b.east : b.west) - s->origin.x) +
           f.y * ((f.y > 0 ? b.south : b.north) - s->origin.y);
}

static TALUS_INLINE double scan(const search *s, box b)
{
    double worst = s->worst;
    for (int row = b.north; row <= b.south; row++) {
        const float *const heights = s->terrain->heights + talus_sample_number(s->terrain, 0, row);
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

static TALUS_AVX2 double scan_avx2(const search *s, box b)
{
    return scan(s, b);
}

static void scan_box(search *s, box b)
{
    s->worst = s->avx2 ? scan_avx2(s, b) : scan(s, b);
}

static void search_block(search *s, int level, int i, int j)
{
    const talus_pyramid *const pyramid = &s->terrain->pyramid;
    const box b = {talus_maxi(i << level, s->bounds.west), talus_maxi(j << level, s->bounds.north),
                   talus_mini((i + 1) << level, s->bounds.east),
                   talus_mini((j + 1) << level, s->bounds.south)};
    if (b.west >= b.east || b.north >= b.south)
        return;
    for (int k = 0; k < 3; k++)
        if (highest(s, s->edges[k], b) < 0)
            return;
    const talus_range range = talus_pyramid_block(pyramid, level, i, j);
    const double above = (range.high - s->origin_height) * s->scale +
                         highest(s, (linear){0, -s->plane.x, -s->plane.y}, b);
    const double below = highest(s, s->plane, b) - (range.low - s->origin_height) * s->scale;
    if (talus_max(above, below) <= s->worst)
        return;
    if (level <= SCANNED_LEVEL)
        scan_box(s, b);
    else
        for (int k = 0; k < 4; k++)
            search_block(s, level - 1, 2 * i + k % 2, 2 * j + k / 2);
}

double talus_triangle_error(const talus_terrain *terrain, talus_triangle triangle, double at_least,
                            bool avx2)
{
    talus_point at[3];
    for (int k = 0; k < 3; k++)
        at[k] = (talus_point){(int32_t)(triangle.corners[k] % (uint32_t)terrain->width),
                              (int32_t)(triangle.corners[k] / (uint32_t)terrain->width)};
    const talus_point b = talus_point_sub(at[1], at[0]), c = talus_point_sub(at[2], at[0]);
    const double area = (double)b.x * c.y - (double)b.y * c.x, sign = area > 0 ? 1 : -1;
    /* A triangle of half a cell or less has no samples but its corners. */
    if (fabs(area) <= 1)
        return at_least;
    const linear to_b = {0, sign * c.y, -sign * c.x}, to_c = {0, -sign * b.y, sign * b.x};
    const double origin_height = terrain->heights[triangle.corners[0]];
    const double rise_b = terrain->heights[triangle.corners[1]] - origin_height;
    const double rise_c = terrain->heights[triangle.corners[2]] - origin_height;
    search s = {
        .terrain = terrain,
        .avx2 = avx2,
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
        search_block(&s, terrain->pyramid.top, 0, 0);
    return s.worst > at_least * s.scale ? s.worst / s.scale : at_least;
}

/* A diamond's two triangles as one surface, folded along the hypotenuse:
 * height = middle + slope_x * x + slope_y * y + fold * |turned.x * x + turned.y * y|. */
typedef struct tent {
    const float *centre;
    ptrdiff_t stride;
    talus_point turned;
    double middle, slope_x, slope_y, fold;
} tent;

static TALUS_INLINE tent pitch_tent(const talus_terrain *terrain, talus_point centre,
                                    talus_point arm)
{
    const talus_point turned = talus_point_turn(arm);
    const float *const at = terrain->heights + talus_sample_number(terrain, centre.x, centre.y);
    const ptrdiff_t stride = terrain->width;
    const ptrdiff_t along = arm.y * stride + arm.x, across = turned.y * stride + turned.x;
    const double share = 0.5 / (arm.x * arm.x + arm.y * arm.y);
    const double ends = (double)at[along] + at[-along];
    const double rise = ((double)at[along] - at[-along]) * share;
    const double tilt = ((double)at[across] - at[-across]) * share;
    return (tent){at,
                  stride,
                  turned,
                  ends / 2,
                  rise * arm.x + tilt * turned.x,
                  rise * arm.y + tilt * turned.y,
                  ((double)at[across] + at[-across] - ends) * share};
}

/* How far row `y` runs either side of the centre, inside the rim. */
static TALUS_INLINE int half_row(int half, bool upright, int y)
{
    return half - 1 - (upright ? 0 : abs(y));
}

static TALUS_INLINE double tent_error(const tent *t, int half, bool upright)
{
    double worst = 0;
    for (int y = 1 - half; y < half; y++)
        for (int x = -half_row(half, upright, y); x <= half_row(half, upright, y); x++) {
            const double height = t->middle + t->slope_y * y + t->slope_x * x +
                                  t->fold * abs(t->turned.x * x + t->turned.y * y);
            worst = talus_max(worst, fabs(t->centre[y * t->stride + x] - height));
        }
    return worst;
}

#if TALUS_HAS_AVX2
/* Four samples of a row at a time. Half must be 4 or more, so that whole vectors stay on the map.
 */
static TALUS_AVX2 double tent_error_avx2(const tent *t, int half, bool upright)
{
    const __m256d sign = _mm256_set1_pd(-0.0), four = _mm256_set1_pd(4);
    const __m256d slope_x = _mm256_set1_pd(t->slope_x), fold = _mm256_set1_pd(t->fold);
    const __m256d turned_x = _mm256_set1_pd(t->turned.x);
    __m256d worst = _mm256_setzero_pd();
    for (int y = 1 - half; y < half; y++) {
        const int last = half_row(half, upright, y);
        const float *const row = t->centre + y * t->stride;
        const __m256d end = _mm256_set1_pd(last);
        const __m256d start = _mm256_set1_pd(t->middle + t->slope_y * y);
        const __m256d turned_y = _mm256_set1_pd(t->turned.y * y);
        __m256d x = _mm256_sub_pd(_mm256_setr_pd(0, 1, 2, 3), end);
        __m256d row_worst = _mm256_setzero_pd();
        for (int column = -last; column <= last; column += 4, x = _mm256_add_pd(x, four)) {
            const __m256d off_crease = _mm256_add_pd(_mm256_mul_pd(turned_x, x), turned_y);
            const __m256d height =
                _mm256_add_pd(_mm256_add_pd(start, _mm256_mul_pd(slope_x, x)),
                              _mm256_mul_pd(fold, _mm256_andnot_pd(sign, off_crease)));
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
#define tent_error_avx2 tent_error
#endif

/* With the arm a constant, the loops unroll into a handful of sums. */
static TALUS_INLINE double small_error(const talus_terrain *terrain, talus_point centre, int arm_x,
                                       int arm_y)
{
    const tent t = pitch_tent(terrain, centre, (talus_point){arm_x, arm_y});
    return tent_error(&t, 2, arm_x && arm_y);
}

double talus_diamond_error(const talus_terrain *terrain, talus_point centre, talus_point arm,
                           bool avx2)
{
    const int half = talus_maxi(arm.x, arm.y);
    if (half == 2) {
        if (arm.x == 0)
            return small_error(terrain, centre, 0, 2);
        if (arm.y == 0)
            return small_error(terrain, centre, 2, 0);
        return arm.y > 0 ? small_error(terrain, centre, 2, 2) : small_error(terrain, centre, 2, -2);
    }
    const tent t = pitch_tent(terrain, centre, arm);
    const bool upright = arm.x && arm.y;
    return avx2 && half >= 4 ? tent_error_avx2(&t, half, upright) : tent_error(&t, half, upright);
}
