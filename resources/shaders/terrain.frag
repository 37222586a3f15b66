// The shading model of surface/shading.h. TEXTURED, FRAYED, FLAT, TINTED and BLANK pick the parts.
uniform sampler2D light_map, albedo_map, detail_map, palette;
uniform samplerBuffer tints;
uniform int primitives_a_triangle;
uniform float strength; // below 1 for lines and points, which must stand out from the haze
in vec2 cells;
in vec3 position;
out vec4 colour;

void main()
{
#ifdef BLANK
    colour = vec4(0);
#else
    vec4 light = texture(light_map, cells * light_place.xy + light_place.zw);
#ifdef FLAT
    vec3 normal = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    light.r = max(dot(normal * sign(normal.z), to_sun.xyz), 0);
#endif

    vec3 ground = plain.rgb;
#if defined(TINTED)
    float tint = texelFetch(tints, gl_PrimitiveID / primitives_a_triangle).r;
    ground = texture(palette, vec2(tint, 0.5)).rgb;
#elif defined(TEXTURED)
    vec4 detail = texture(detail_map, cells / DETAIL_CELLS);
    vec2 at = cells;
#ifdef FRAYED
    at += (detail.ba - 0.5) * 1.5;
#endif
    ground = texture(albedo_map, at * albedo_place.xy + albedo_place.zw).rgb;
    ground *= 2 * mix(detail.r, detail.g, light.a);
#endif

#ifdef TINTED
    // Enough light to show the relief, and little enough to match the legend.
    colour = vec4(ground * mix(vec3(1), daylight(light.rgb), 0.45) * strength, 1);
#else
    colour = vec4(through_haze(ground * daylight(light.rgb) * strength, position), 1);
#endif
#endif
}
