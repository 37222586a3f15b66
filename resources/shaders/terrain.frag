// The shading model of talus/shading.h.
// TEXTURED, JITTERED, FLAT, TINTED, DEPTH_ONLY, HOLES, FOUR_TAPS, WATER, PLAIN, BLUE_WATER, NEARBY
// and DEFERRED select a variant.
#include "maps.glsl"
uniform sampler2D palette;
uniform float brightness; // below 1 for lines and points, which must stand out from the fog
uniform float least_alpha; // 1 for lines and points, which are drawn in full along a rim
#ifdef DEFERRED
#include "deferred.glsl"
#else
in vec2 cells;
in vec3 position;
#endif
#ifdef TINTED
flat in float tint;
#endif
#if defined(GL_ES) && defined(WATER)
in float clip_distance;
#endif
out vec4 colour;

// The share of the pixel that is not in a hole.
float coverage()
{
#if defined(FOUR_TAPS)
    // Four taps in a square, which for a point still reaches the four cells round its sample.
    vec2 reach = clamp(0.3 * fwidth(cells), 0.01 * least_alpha, 0.5), other = vec2(reach.x, -reach.y);
    return (ground_at(cells + reach) + ground_at(cells - reach) + ground_at(cells + other) + ground_at(cells - other)) / 4.0;
#elif defined(HOLES)
    return ground_at(cells);
#else
    return 1.0;
#endif
}

// The relative change in 1 / depth from pixel to pixel, over a pixel's size. It fits a half float.
vec2 depth_gradient()
{
    vec2 change = vec2(dFdx(gl_FragCoord.w), dFdy(gl_FragCoord.w));
    return clamp(change / (gl_FragCoord.w * pixel_size()), -6e4, 6e4);
}

#ifdef TEXTURED
#include "ground.glsl"
#endif

void main()
{
#ifdef DEFERRED
    find_ground();
#else
    across = dFdx(position);
    down = dFdy(position);
#endif
    find_window(cells);
#ifdef DEPTH_ONLY
    colour = vec4(depth_gradient(), 0, 0); // masked out, except in a G-buffer
#else
    vec4 light = light_at(cells);
#ifdef FLAT
    vec3 normal = normalize(cross(normalize(across), normalize(down)));
    light.r = max(dot(normal * sign(normal.z), to_sun.xyz), 0.0);
#endif

#if defined(TINTED)
    vec3 albedo = texture(palette, vec2(tint, 0.5)).rgb;
    // Enough light to show the relief, and little enough to match the legend.
    colour = vec4(albedo * mix(vec3(1), lighting(light.rgb), 0.45) * brightness, 1);
#else
#ifdef TEXTURED
    vec3 lit = shade_ground(cells, position, light);
#else
    vec3 lit = untextured.rgb * lighting(light.rgb);
#endif
    colour = vec4(apply_fog(lit * brightness, position), 1);
#endif
#endif

#ifdef HOLES
    // Last, as the derivatives above need all their neighbours.
    float share = coverage();
    if (share == 0.0)
        discard;
    colour.a = max(share, least_alpha);
#endif
#if defined(GL_ES) && defined(WATER)
    if (clip_distance < 0.0)
        discard;
#endif
}
