// The shading model of talus/shading.h.
// TEXTURED, JITTERED, FLAT, TINTED and DEPTH_ONLY select a variant.
uniform sampler2D light_map, albedo_map, detail_map, palette;
uniform samplerBuffer tints;
uniform int primitives_per_triangle;
uniform float brightness; // below 1 for lines and points, which must stand out from the fog
in vec2 cells;
in vec3 position;
out vec4 colour;

void main()
{
#ifdef DEPTH_ONLY
    colour = vec4(0);
#else
    vec4 light = texture(light_map, cells * light_uv.xy + light_uv.zw);
#ifdef FLAT
    vec3 normal = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    light.r = max(dot(normal * sign(normal.z), to_sun.xyz), 0);
#endif

    vec3 albedo = untextured.rgb;
#if defined(TINTED)
    float tint = texelFetch(tints, gl_PrimitiveID / primitives_per_triangle).r;
    albedo = texture(palette, vec2(tint, 0.5)).rgb;
#elif defined(TEXTURED)
    vec4 detail = texture(detail_map, cells / DETAIL_CELLS);
    vec2 at = cells;
#ifdef JITTERED
    at += (detail.ba - 0.5) * 1.5; // noise hides the albedo's texel grid
#endif
    albedo = texture(albedo_map, at * albedo_uv.xy + albedo_uv.zw).rgb;
    albedo *= 2 * mix(detail.r, detail.g, light.a);
#endif

#ifdef TINTED
    // Enough light to show the relief, and little enough to match the legend.
    colour = vec4(albedo * mix(vec3(1), lighting(light.rgb), 0.45) * brightness, 1);
#else
    colour = vec4(apply_fog(albedo * lighting(light.rgb) * brightness, position), 1);
#endif
#endif
}
