// The shading model of talus/shading.h.
// TEXTURED, JITTERED, FLAT, TINTED, DEPTH_ONLY, HOLES, FOUR_TAPS, WATER and PLAIN select a variant.
uniform sampler2D light_map, albedo_map, detail_map, palette;
uniform float brightness; // below 1 for lines and points, which must stand out from the fog
uniform usampler2D holes;     // a talus_hole_view, as a list
uniform ivec3 hole_grid;      // xy: the last cell; z: the view's stride
uniform float least_alpha;    // 1 for lines and points, which are drawn in full along a rim
uniform vec2 water_look;      // TALUS_WATER_SMOOTHNESS and TALUS_WATER_SHEEN
uniform vec4 water_albedo;    // w: 1 if the albedo map lacks the water, else 0
in vec2 cells;
in vec3 position;
#ifdef TINTED
flat in float tint;
#endif
#if defined(GL_ES) && defined(WATER)
in float clip_distance;
#endif
out vec4 colour;

// 1 on the ground, and 0 in a hole.
float ground_at(vec2 at)
{
    ivec2 cell = clamp(ivec2(floor(at)) + ivec2(eye_cell.xy), ivec2(0), hole_grid.xy);
    return float(~texelFetch(holes, list_texel(cell.y * hole_grid.z + (cell.x >> 5)), 0).r >> (cell.x & 31) & 1u);
}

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

float water_share(vec2 at)
{
    return max(1.0 - 2.0 * textureLod(light_map, at * light_uv.xy + light_uv.zw, 0.0).a, 0.0);
}

// Magnified maps would blur the shore. This offset takes a lookup away from it, on either side.
vec2 away_from_shore(float water)
{
    vec2 texel = 1.0 / (light_uv.xy * vec2(textureSize(light_map, 0)));
    float magnified = 1.0 / length(fwidth(cells) / texel);
    if (magnified <= 2.0 || water <= 0.0 || water >= 1.0)
        return vec2(0);
    vec2 gradient = 4.0 * (vec2(water_share(cells + vec2(texel.x / 4.0, 0)), water_share(cells + vec2(0, texel.y / 4.0))) - water);
    float wanted = clamp(0.5 + (water - 0.5) * min(magnified / 2.0, 16.0), 0.0, 1.0);
    return gradient * texel * (wanted - water) / max(dot(gradient, gradient), 0.15);
}

void main()
{
#ifdef DEPTH_ONLY
    colour = vec4(0);
#else
    vec4 light = texture(light_map, cells * light_uv.xy + light_uv.zw);
#ifdef FLAT
    vec3 normal = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    light.r = max(dot(normal * sign(normal.z), to_sun.xyz), 0.0);
#endif

    vec3 albedo = untextured.rgb;
    float water = 0.0;
#if defined(TINTED)
    albedo = texture(palette, vec2(tint, 0.5)).rgb;
#elif defined(TEXTURED)
#ifdef PLAIN
    vec4 detail = vec4(0.5);
#else
    vec4 detail = texture(detail_map, cells / DETAIL_CELLS);
#endif
    vec2 at = cells;
#ifdef JITTERED
    at += (detail.ba - 0.5) * 1.5; // noise hides the albedo's texel grid
#endif
#ifdef WATER
    water = max(1.0 - 2.0 * light.a, 0.0);
    at = mix(at, cells, min(8.0 * water, 1.0));
    vec2 offset = away_from_shore(water);
    if (offset != vec2(0))
        water = water_share(cells + offset);
    albedo = textureGrad(albedo_map, (at + offset) * albedo_uv.xy + albedo_uv.zw, dFdx(cells) * albedo_uv.xy, dFdy(cells) * albedo_uv.xy).rgb;
    albedo = mix(albedo, water_albedo.rgb, water * water_albedo.w);
    albedo *= mix(2.0 * mix(detail.r, detail.g, max(2.0 * light.a - 1.0, 0.0)), 1.0, water * water_look.x);
#else
    albedo = texture(albedo_map, at * albedo_uv.xy + albedo_uv.zw).rgb;
    albedo *= 2.0 * mix(detail.r, detail.g, light.a);
#endif
#endif

#ifdef TINTED
    // Enough light to show the relief, and little enough to match the legend.
    colour = vec4(albedo * mix(vec3(1), lighting(light.rgb), 0.45) * brightness, 1);
#else
    vec3 lit = albedo * lighting(light.rgb) * brightness;
#ifdef WATER
    lit = mix(lit, fog.rgb, water * water_look.y * pow(max(1.0 - abs(normalize(position).z), 0.0), 8.0));
#endif
    colour = vec4(apply_fog(lit, position), 1);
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
