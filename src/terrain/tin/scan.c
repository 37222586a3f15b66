/* A triangle is rasterised with edge functions, eight samples at a time (Pineda, "A Parallel
 * Algorithm for Polygon Rasterization", 1988). That is done in floats with a bound on the rounding,
 * and again in doubles only if the answer lies within that bound of the tolerance. */
#include "terrain/tin/scan.h"

#include "platform/simd.h"

#include <string.h>

enum { LANES = 8, LARGE_AREA = 2048 };

typedef float float_lanes __attribute__((vector_size(4 * LANES)));
typedef int32_t int_lanes __attribute__((vector_size(4 * LANES)));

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

/* Goes down the bounding box in strips of LANES columns. Errors are compared by their bits, which
 * have the same order, so that only integer arithmetic is needed of the vector unit. */
static TALUS_INLINE scan_result scan_strips(const talus_tin_domain *domain,
                                            const talus_tin_point p[3], talus_tin_box box, int area)
{
    static const int_lanes LANE = {0, 1, 2, 3, 4, 5, 6, 7};
    const int x1 = p[1].x - p[0].x, y1 = p[1].y - p[0].y;
    const int x2 = p[2].x - p[0].x, y2 = p[2].y - p[0].y;
    const float base = talus_tin_height(domain, p[0]);
    const double rise_1 = (double)talus_tin_height(domain, p[1]) - base;
    const double rise_2 = (double)talus_tin_height(domain, p[2]) - base;
    const double per_area = 1.0 / area;
    const float slope_x = (float)((rise_2 * y1 - rise_1 * y2) * per_area);
    const float slope_y = (float)((rise_1 * x2 - rise_2 * x1) * per_area);
    const int top = box.north - p[0].y;
    const size_t stride = domain->heights.stride;

    int_lanes most = {0}, where = {0};
    for (int x = box.west; x <= box.east; x += LANES) {
        const int_lanes dx = LANE + (x - p[0].x);
        const float_lanes across = __builtin_convertvector(dx, float_lanes) * slope_x;
        int_lanes weight_1 = top * x2 - dx * y2, weight_2 = dx * y1 - top * x1;
        int_lanes position = LANE + ((box.north << 15) + (x - box.west));
        float_lanes dy = (float_lanes){0} + (float)top;
        size_t index = (size_t)box.north * stride + (size_t)x;
        for (int y = box.north; y <= box.south; y++, index += stride) {
            float_lanes heights;
            memcpy(&heights, domain->heights.samples + index, sizeof heights);
            const int_lanes outside = (weight_1 | weight_2 | (area - weight_1 - weight_2)) >> 31;
            const int_lanes error =
                (int_lanes)((heights - base) - (across + dy * slope_y)) & INT32_MAX & ~outside;
            const int_lanes worse = (most - error) >> 31;
            most ^= (most ^ error) & worse;
            where ^= (where ^ position) & worse;
            weight_1 += x2;
            weight_2 -= x1;
            position += 1 << 15;
            dy += 1;
        }
    }
    int64_t best = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const int64_t key = (int64_t)most[lane] << 32 | where[lane];
        best = key > best ? key : best;
    }
    const int32_t bits = (int32_t)(best >> 32), at = (int32_t)(best & INT32_MAX);
    float error;
    memcpy(&error, &bits, sizeof error);
    const float reach = fabsf(slope_x) * (float)(box.east - box.west) +
                        fabsf(slope_y) * (float)(box.south - box.north);
    return (scan_result){error, 0x1p-21 * (reach + error) + 1e-30,
                         talus_tin_point_at(box.west + (at & 0x7fff), at >> 15)};
}

TALUS_AVX2 static scan_result scan_avx2(const talus_tin_domain *domain, const talus_tin_point p[3],
                                        int area)
{
    return scan_strips(domain, p, talus_tin_bounds(p), area);
}

static scan_result scan_plain(const talus_tin_domain *domain, const talus_tin_point p[3], int area)
{
    return scan_strips(domain, p, talus_tin_bounds(p), area);
}

/* Precise enough to tell on which side of `limit` the error lies. */
static scan_result scan(const talus_tin_domain *domain, const talus_tin_point p[3], double limit)
{
    const int area = talus_tin_area(p[0], p[1], p[2]);
    if (area == 1) /* by Pick's theorem, it has no samples but its corners */
        return (scan_result){0};
    const talus_tin_box box = talus_tin_bounds(p);
    if (area > LARGE_AREA) {
        const talus_range range = talus_pyramid_bounds(&domain->terrain->pyramid, box.west,
                                                       box.north, box.east - 1, box.south - 1);
        if ((double)range.high - range.low <= limit)
            return (scan_result){0};
    }
    const size_t last_read = talus_sample_number(domain->terrain, box.east + LANES - 1, box.south);
    if (last_read >= talus_sample_count(domain->terrain) || box.east - box.west > 0x7ff0)
        return scan_in_doubles(domain, p);
    const scan_result rough =
        domain->avx2 ? scan_avx2(domain, p, area) : scan_plain(domain, p, area);
    return fabs(rough.error - limit) > rough.rounding ? rough : scan_in_doubles(domain, p);
}

bool talus_tin_exceeds(const talus_tin_domain *domain, const talus_tin_point corners[3],
                       double tolerance, talus_tin_point *worst)
{
    const scan_result result = scan(domain, corners, tolerance);
    *worst = result.worst;
    return result.error > tolerance;
}

double talus_tin_error(const talus_tin_domain *domain, const talus_tin_point corners[3],
                       double at_least)
{
    return scan(domain, corners, at_least).error > at_least ? scan_in_doubles(domain, corners).error
                                                            : at_least;
}
