/* The perspective projection within a ray's vertical plane, from a distance and a rise to a
 * scanline. It is sector.h's formula, in homogeneous coordinates (y, depth):
 *
 *   y     = distance * y_per_unit     + rise * y_per_rise
 *   depth = distance * depth_per_unit + rise * depth_per_rise
 *
 *   y / depth = scanline + 1
 *
 * With that 1, truncating y / depth gives the first whole scanline above the point. */

/* One ray in each lane. */
typedef struct rays {
    floats direction_x, direction_y; /* east and north */
    floats enter, leave;             /* as in talus_sector */
    floats y_per_unit, depth_per_unit;
    float y_per_rise, depth_per_rise;
    float first_scanline, end_scanline;
    float exaggeration;
    float curvature;
    bool mirrored;       /* lower ground falls on later scanlines */
    float bounding_rise; /* no ground projects onto a later scanline than that of this rise */
    /* Stands for y / depth where depth <= 0. Such ground is past the last scanline if the camera
     * looks down, and before the first if it looks up. */
    float behind_camera;
} rays;

typedef struct projected {
    floats y, depth; /* homogeneous: y = (scanline + 1) * depth */
} projected;

KERNEL floats load_floats(const float *from)
{
    return from_bits(load(from));
}

KERNEL rays load_rays(const talus_sector_job *job, int first_ray)
{
    const talus_sector *const sector = &job->sector;
    const double exaggeration = job->frame->voxels->surface->terrain->exaggeration;
    const double forward_z = job->frame->view.forward.z;
    const floats depth_per_unit = load_floats(sector->depth_per_unit + first_ray);
    return (rays){
        .direction_x = load_floats(sector->x + first_ray),
        .direction_y = load_floats(sector->y + first_ray),
        .enter = load_floats(sector->enter + first_ray),
        .leave = load_floats(sector->leave + first_ray),
        .y_per_unit = load_floats(sector->scanline_per_unit + first_ray) + depth_per_unit,
        .depth_per_unit = depth_per_unit,
        .y_per_rise = (float)((job->fan->to_scanline.z + forward_z) * exaggeration),
        .depth_per_rise = (float)(forward_z * exaggeration),
        .first_scanline = (float)sector->first_scanline,
        .end_scanline = (float)sector->end_scanline,
        .exaggeration = (float)exaggeration,
        .curvature = job->frame->curvature,
        .bounding_rise = job->frame->max_rise,
        .behind_camera = forward_z < 0 ? (float)sector->end_scanline : 0,
    };
}

/* Turns scanline s into first + end - 1 - s. Lower ground then falls on later scanlines, and the
 * same march finds the ground's underside. */
KERNEL rays mirror_scanlines(rays ray, const talus_frame *frame)
{
    const float sum = ray.first_scanline + ray.end_scanline + 1; /* of y / depth and its mirror */
    ray.y_per_unit = sum * ray.depth_per_unit - ray.y_per_unit;
    ray.y_per_rise = sum * ray.depth_per_rise - ray.y_per_rise;
    ray.mirrored = true;
    ray.bounding_rise = frame->min_rise;
    ray.behind_camera = ray.end_scanline - ray.behind_camera;
    return ray;
}

KERNEL projected project(const rays *ray, floats distance, floats rise)
{
    return (projected){distance * ray->y_per_unit + rise * ray->y_per_rise,
                       distance * ray->depth_per_unit + rise * ray->depth_per_rise};
}

/* Whether a point is on or above a scanline. With no division, it holds behind the camera too. */
KERNEL masks reaches(projected point, floats scanline)
{
    return point.y >= (scanline + 1) * point.depth;
}

KERNEL floats lowered(const rays *ray, floats distance, floats rise)
{
    return rise - ray->curvature * distance * distance;
}

/* Whether level ground could reach a scanline anywhere between two distances. Along a straight
 * line both sides of the comparison in `reaches` are linear, so it is enough to test the ends.
 * Curved ground lies under its tangent, and over its chord. */
KERNEL masks may_reach(const rays *ray, floats from, floats to, float level, floats scanline)
{
    const floats rise = splat_float(level), length = to - from;
    const floats tangent_gap = (ray->mirrored ? 0 : ray->curvature) * length * length;
    return (reaches(project(ray, from, lowered(ray, from, rise)), scanline) |
            reaches(project(ray, to, lowered(ray, to, rise) + tangent_gap), scanline)) &
           (from < to);
}

/* The first scanline above a point, clamped to the sector. */
KERNEL ints scanline_above(const rays *ray, projected point)
{
    const floats above =
        select_floats(point.depth > 0, point.y / point.depth, splat_float(ray->behind_camera));
    return to_ints(clamp_floats(above, ray->first_scanline, ray->end_scanline));
}
