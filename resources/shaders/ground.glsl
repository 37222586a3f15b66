// The colour of textured ground before the fog: see talus/shading.h.
#include "materials.glsl"
#ifdef WATER
#include "water.glsl"
#endif

shares shares_of(vec3 albedo, float rock, float water)
{
    shares of;
    of.green = clamp((2.0 * albedo.g - albedo.r - albedo.b) / max(albedo.g, 0.01) * 1.7 - 0.05, 0.0, 0.95);
    of.rock = rock;
    of.snow = clamp(2.5 * min(albedo.r, 2.0 * albedo.b - albedo.r) - 1.25, 0.0, 1.0);
    of.water = water;
#if defined(WATER) && !defined(PLAIN)
    of.water = max(water, clamp((albedo.b - albedo.r) * 8.0 - 0.45, 0.0, 1.0));
#endif
    return of;
}

// The albedo map blends the materials' colours. This parts them again, by which of them shows.
vec3 separate(vec3 albedo, shares of, vec4 shown)
{
    vec3 bare = mix(albedo, vec3(0.44, 0.42, 0.39), min(of.green + 4.0 * of.snow, 1.0));
    // Dark green stands for trees, under which the ground is lighter.
    float green = 0.16 + 0.64 * min(albedo.g, 0.55);
    vec3 grass = green * vec3(min(0.2 + 0.8 * albedo.r / max(albedo.g, 0.01), 1.03), 1.0, 0.58);
    return mix(mix(bare, grass, shown.x * (1.0 - shown.y)), vec3(0.91, 0.93, 0.957), shown.z);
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
    cells += 0.6 * (1.0 - rock) * jitter; // hides the albedo's texel grid
#endif
    vec3 albedo = texture(albedo_map, cells * albedo_uv.xy + albedo_uv.zw).rgb;
    shares of = shares_of(albedo, rock, water);
    float roughness = (0.3 + 0.7 * of.rock) * (1.0 - 0.7 * of.water);
    sum.slope *= roughness;
    add_finer_layers(sum, of);

    // Outlines are about two pixels wide.
    float sharpness = clamp(0.5 * layering.z / sum.footprint, 1.0, 60.0);
    vec4 margin = margins(of, sum.noise), shown = clamp(0.5 + margin * sharpness, 0.0, 1.0);
#ifdef PLAIN
    vec3 land = albedo;
#else
    float near = layer_weight(layering.x / 4.0, sum.width);
    float snow = near * shown.z, tone = sum.tone * (1.0 - 0.7 * snow);
    // Light plants are yellower than dark ones.
    vec3 land = mix(albedo, separate(albedo, of, shown), near) * (1.0 + tone * vec3(1.15, 1.0, 0.8));
    float relief = -dot(sum.slope, sum.to_sun);
#ifdef WATER
    relief *= 1.0 - 0.7 * of.water;
#endif
    // Snow scatters light into its own shade, and must not burn out in the sun.
    light.r = max(light.r + relief, 0.0) * (1.0 - 0.52 * snow);
    light.b *= max(1.0 + 0.5 * relief + 0.5 * snow, 0.0);
#endif

#ifdef WATER
    float magnified = min(sharpness - 1.0, 1.0), wet = mix(of.water, shown.w, magnified);
#ifdef PLAIN
    albedo = mix(land, WATER_DIMMING * water_albedo, wet);
#else
    albedo = shore_albedo(land, WATER_DIMMING * albedo, margin.w, wet, magnified, sum);
#endif
    float sun_visible = mix(1.0, light.g, to_sun.w) * untextured.w;
    return reflect_sky(albedo * lighting(light.rgb), position / length(position), sum, wet, sun_visible);
#else
    return land * lighting(light.rgb);
#endif
}
