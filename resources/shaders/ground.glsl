// The colour of textured ground before the fog: see doc/look.md. voxel/kernel/ground.inc does the same.
#include "materials.glsl"
#if defined(WATER) || defined(BLUE_WATER)
#include "water.glsl"
#endif

const vec3 EARTH = vec3(0.52, 0.45, 0.34), STONE = vec3(0.44, 0.42, 0.39), FIRN = vec3(0.91, 0.93, 0.957);

shares shares_of(vec3 albedo, float rock, float water)
{
    shares of;
    of.green = clamp((2.0 * albedo.g - albedo.r - albedo.b) / max(albedo.g, 0.01) * 1.7 - 0.05, 0.0, 0.95);
    of.rock = rock;
    of.snow = clamp(2.5 * min(albedo.r, 2.0 * albedo.b - albedo.r) - 1.25, 0.0, 1.0);
    of.water = water;
#if (defined(WATER) || defined(BLUE_WATER)) && !defined(PLAIN)
    of.water = max(water, clamp((albedo.b - albedo.r) * 8.0 - 0.45, 0.0, 1.0));
#endif
    return of;
}

// The albedo map blends the materials' colours. This parts them again, by which of them shows.
vec3 separate(vec3 albedo, shares of, vec4 shown)
{
    vec3 bare = mix(mix(albedo, EARTH, min(1.3 * of.green, 1.0)), STONE, min(4.0 * of.snow + of.green * shown.y, 1.0));
    // Dark green stands for trees, under which the ground is lighter.
    float green = 0.25 + 0.46 * min(albedo.g, 0.55);
    vec3 grass = green * vec3(min(0.2 + 0.8 * albedo.r / max(albedo.g, 0.01), 1.03), 1.0, 0.58);
    return mix(mix(bare, grass, shown.x * (1.0 - shown.y)), FIRN, shown.z);
}

vec3 shade_ground(vec2 cells, vec3 position, vec4 light)
{
#ifdef WATER
    float rock = mix(light.a, max(2.0 * light.a - 1.0, 0.0), level_water);
    float water = max(1.0 - 2.0 * light.a, 0.0) * level_water;
#else
    float rock = light.a, water = 0.0;
#endif
    vec2 jitter;
    layers sum = first_layer(position, rock, jitter);
#ifdef JITTERED
    // Hides the albedo's texel grid. On a cliff or a shore, it would draw teeth.
    cells += (sum.cliff ? 0.0 : 0.6) * max(1.0 - rock - 8.0 * water, 0.0) * jitter;
#endif
    vec3 albedo = albedo_at(cells);
    shares of = shares_of(albedo, rock, water);
#if defined(WATER) || defined(BLUE_WATER)
    of.water = sum.cliff ? 0.0 : of.water; // the maps' shore would reach half-way up its cell
#endif
    add_second_layer(sum, of);
    // Without NEARBY, all that `near` multiplies is left out.
#ifdef NEARBY
    add_fine_layers(sum, of);
    float near = clamp(layering.x / (8.0 * sum.width) - 1.0, 0.0, 1.0);
#else
    const float near = 0.0;
#endif

    // Outlines are about two pixels wide.
    float sharpness = clamp(0.5 * layering.z / sum.footprint, 1.0, 60.0);
    vec4 margin = margins(of, sum.noise), shown = clamp(0.5 + margin * sharpness, 0.0, 1.0);
    vec3 land = albedo;
#ifndef PLAIN
    float roughness = 0.4 * (1.0 - of.snow) + 0.6 * of.rock;
    float snow = near * shown.z, tone = sum.tone * (1.0 - 0.7 * snow);
    land = mix(albedo, separate(albedo, of, shown), near);
    land *= 1.0 + sum.shade * (1.0 - 0.5 * near) * (0.3 + 0.9 * roughness) * max(1.0 - 2.0 * of.water, 0.0);
    land *= 1.0 + tone * vec3(1.15, 1.0, 0.8); // light plants are yellower than dark ones
#ifdef NEARBY
    float relief = -dot(sum.slope, sum.to_sun) * (1.0 - 0.7 * of.water);
    // Snow scatters light into its own shade, and must not burn out in the sun.
    light.r = max(light.r + relief, 0.0) * (1.0 - 0.52 * snow);
    light.b *= max(1.0 + 0.5 * relief + 0.5 * snow, 0.0);
#endif
#endif

#if defined(WATER) || defined(BLUE_WATER)
    // A river is too narrow to show a shore or clouds from afar.
#ifdef WATER
    float shore = min(sharpness - 1.0, 1.0), clouds = 1.0;
#else
    float shore = near, clouds = near;
#endif
    float wet = mix(of.water, shown.w, shore);
#ifdef PLAIN
    albedo = mix(land, WATER_DIMMING * water_albedo, wet);
#else
    albedo = shore_albedo(land, WATER_DIMMING * albedo, margin.w, wet, shore, sum);
#endif
    float sun_visible = mix(1.0, light.g, to_sun.w) * untextured.w;
    return reflect_sky(albedo * lighting(light.rgb), position / length(position), sum, wet, clouds, sun_visible);
#else
    return land * lighting(light.rgb);
#endif
}
