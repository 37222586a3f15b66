/* The curvature of the body that a terrain lies on.
 *
 * The world stays flat. A picture lowers what lies at a distance d from the eye, on the map, by
 * d * d / (2 * radius), after exaggeration. A radius is in world units, and 0 stands for flat. */
#ifndef TALUS_CURVATURE_H
#define TALUS_CURVATURE_H

#include "talus/terrain.h"

/* The mean radius, in metres, of the body of its CRS, or else of the Earth. */
TALUS_API double talus_terrain_radius(const talus_terrain *terrain);

/* Where a point of the world is drawn. */
static inline talus_vec3 talus_curved(talus_vec3 point, talus_vec3 eye, double radius)
{
    const double east = point.x - eye.x, north = point.y - eye.y;
    point.z -= radius > 0 ? (east * east + north * north) / (2 * radius) : 0;
    return point;
}

/* The tangent of the angle by which the horizon of the terrain's lowest ground, or of its sea, lies
 * below level. A renderer brings the sky down by as much. */
TALUS_API double talus_horizon_dip(const talus_terrain *terrain, double eye_z, double radius);

#endif
