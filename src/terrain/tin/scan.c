/* A triangle is rasterised with edge functions, eight samples at a time (Pineda, "A Parallel
 * Algorithm for Polygon Rasterization", 1988). That is done in floats with a bound on the rounding,
 * and again in doubles only if the answer lies within that bound of the tolerance. */
#include "terrain/tin/scan.h"

#include "terrain/tin/lanes.h"

#include <string.h>

enum { LANES = TALUS_TIN_LANES, LARGE_AREA = 2048 };

typedef struct scan_result {
    double error, rounding; /* the true error is within `rounding` of `error` */
    talus_tin_point worst;
} scan_result;

/* It is 0 at the corners, and for whole-number heights exact up to the one division. */
static scan_result scan_in_doubles(const talus_tin_domain *domain, const talus_tin_point p[3])
{
    const talus_tin_box box = talus_tin_bounds(p);
    const int area = talus_tin_area(p[0], p[1], p[2]);
    const double base = talus_tin_height(domain, p[0]);
    const double rise_1 = talus_tin_height(domain, p[1]) - base;
    const double rise_2 = talus_tin_height(domain, p[2]) - base;
    scan_result result = {0, 0, p[0]};
    for (int y = box.north; y <= box.south; y++)
        for (int x = box.west; x <= box.east; x++) {
            const talus_tin_point at = talus_tin_point_at(x, y);
            const int weight_1 = talus_tin_area(p[0], at, p[2]);
            const int weight_2 = talus_tin_area(p[0], p[1], at);
            if (weight_1 < 0 || weight_2 < 0 || area - weight_1 < weight_2)
                continue;
            const double error = fabs(weight_1 * rise_1 + weight_2 * rise_2 -
                                      area * (talus_tin_height(domain, at) - base));
            if (error > result.error)
                result = (scan_result){error, 0, at};
        }
    result.error /= area;
    return result;
}

static TALUS_INLINE void keep_greater(talus_tin_ints *most, const talus_tin_ints *other)
{
    talus_tin_ints greater = {0};
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++)
        greater[lane] = talus_maxi((*most)[lane], (*other)[lane]);
    *most = greater;
}

/* Goes down the bounding box in strips of LANES columns. Each sample gets a key: the bits of its
 * error, which sort as the errors do, with its row in place of the lowest of them, and negative if
 * it is outside the triangle. */
static TALUS_INLINE scan_result scan_in_floats(const talus_tin_domain *domain,
                                               const talus_tin_point p[3], talus_tin_box box,
                                               int area)
{
    static const talus_tin_ints LANE = {0, 1, 2, 3, 4, 5, 6, 7};
    const int x1 = p[1].x - p[0].x, y1 = p[1].y - p[0].y;
    const int x2 = p[2].x - p[0].x, y2 = p[2].y - p[0].y;
    const float base = talus_tin_height(domain, p[0]), per_area = 1 / (float)area;
    const float rise_1 = talus_tin_height(domain, p[1]) - base;
    const float rise_2 = talus_tin_height(domain, p[2]) - base;
    const float slope_x = (rise_2 * (float)y1 - rise_1 * (float)y2) * per_area;
    const float slope_y = (rise_1 * (float)x2 - rise_2 * (float)x1) * per_area;
    const int top = box.north - p[0].y, rows = box.south - box.north + 1;
    const int row_mask = (int)(UINT32_MAX >> __builtin_clz((unsigned)rows));

    talus_tin_ints most = {0}, columns = {0};
    for (int x = box.west; x <= box.east; x += LANES) {
        const talus_tin_ints dx = LANE + (x - p[0].x);
        talus_tin_floats plane =
            __builtin_convertvector(dx, talus_tin_floats) * slope_x + (float)top * slope_y;
        talus_tin_ints weight_1 = top * x2 - dx * y2, weight_2 = dx * y1 - top * x1;
        talus_tin_ints weight_0 = area - weight_1 - weight_2, row = {0};
        const talus_tin_ints before = most;
        size_t index = talus_sample_number(domain->terrain, x, box.north);
        for (int left = rows; left > 0; left--, index += (size_t)domain->terrain->width) {
            talus_tin_floats heights;
            memcpy(&heights, domain->terrain->heights + index, sizeof heights);
            const talus_tin_ints key =
                (TALUS_TIN_BITS(heights - base - plane) & (INT32_MAX - row_mask)) |
                (row | (weight_0 | weight_1 | weight_2) >> 31);
            keep_greater(&most, &key);
            weight_0 += x1 - x2;
            weight_1 += x2;
            weight_2 -= x1;
            plane += slope_y;
            row += 1;
        }
        /* Where this strip raised a lane's key, it holds that lane's worst sample. */
        const talus_tin_ints raised = (LANE + x) & (before - most) >> 31;
        keep_greater(&columns, &raised);
    }
    int key = 0, column = 0;
#pragma omp simd reduction(max : key)
    for (int lane = 0; lane < LANES; lane++)
        key = talus_maxi(key, most[lane]);
    columns &= ~((most - key) >> 31);
#pragma omp simd reduction(max : column)
    for (int lane = 0; lane < LANES; lane++)
        column = talus_maxi(column, columns[lane]);
    const int error_bits = key & ~row_mask;
    float error;
    memcpy(&error, &error_bits, sizeof error);
    /* Rounding comes from the products in the plane's first row, from adding slope_y once for each
     * row, and from the bits that the key gives up. */
    const float rises = fabsf(rise_1) + fabsf(rise_2);
    const float terms = 16 * rises * (float)((box.east - box.west) * rows) * per_area;
    const float steps = (rises + fabsf(slope_y) * (float)rows) * (float)rows;
    const float rounding = 0x1p-23F * (terms + steps + error * (float)(row_mask + 4)) + 1e-30F;
    return (scan_result){error, rounding, talus_tin_point_at(column, box.north + (key & row_mask))};
}

static TALUS_INLINE bool fits(const talus_tin_domain *domain, const talus_tin_point p[3],
                              double tolerance, float *bound, talus_tin_point *worst)
{
    const int area = talus_tin_area(p[0], p[1], p[2]);
    *bound = 0;
    if (area == 1) /* by Pick's theorem, it has no samples but its corners */
        return true;
    const talus_tin_box box = talus_tin_bounds(p);
    if (area > LARGE_AREA) {
        const talus_range range = talus_pyramid_bounds(&domain->terrain->pyramid, box.west,
                                                       box.north, box.east - 1, box.south - 1);
        if (range.low == range.high)
            return true;
    }
    /* A strip may overhang the box, but not the end of the heights. */
    scan_result result = {.rounding = INFINITY};
    if (talus_sample_number(domain->terrain, box.east + LANES - 1, box.south) <
        talus_sample_count(domain->terrain))
        result = scan_in_floats(domain, p, box, area);
    if (fabs(result.error - tolerance) <= result.rounding)
        result = scan_in_doubles(domain, p);
    *bound = (float)((result.error + result.rounding) * (1 + 0x1p-22));
    *worst = result.worst;
    return result.error <= tolerance;
}

TALUS_AVX2 static bool fits_avx2(const talus_tin_domain *domain, const talus_tin_point p[3],
                                 double tolerance, float *bound, talus_tin_point *worst)
{
    return fits(domain, p, tolerance, bound, worst);
}

static bool fits_plain(const talus_tin_domain *domain, const talus_tin_point p[3], double tolerance,
                       float *bound, talus_tin_point *worst)
{
    return fits(domain, p, tolerance, bound, worst);
}

bool talus_tin_fits(const talus_tin_domain *domain, const talus_tin_point corners[3],
                    double tolerance, float *bound, talus_tin_point *worst)
{
    return (domain->avx2 ? fits_avx2 : fits_plain)(domain, corners, tolerance, bound, worst);
}

double talus_tin_error(const talus_tin_domain *domain, const talus_tin_point corners[3])
{
    return scan_in_doubles(domain, corners).error;
}
