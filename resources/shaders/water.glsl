// Water and its shore: see doc/look.md. voxel/kernel/water.inc does the same.
uniform sampler2D sky_map;
uniform vec3 water_albedo; // for a drape, which lacks the water
uniform float level_water; // 1 if the light map's a holds its share, else 0

const vec3 SAND = vec3(0.62, 0.57, 0.46), SHALLOWS = vec3(0.27, 0.43, 0.42);
const float WATER_DIMMING = 0.76; // the albedo map's water includes a reflected sky

// From dry land: sand, wet sand, foam, shallows. `margin` is 0 at the waterline, `wet` is 1 beyond
// it, and `shore` fades all this in.
vec3 shore_albedo(vec3 land, vec3 water, float margin, float wet, float shore, layers sum)
{
    float sand = shore * clamp(0.82 + 2.3 * margin, 0.0, 0.7);
    float damp = shore * clamp(0.5 + 7.0 * margin, 0.0, 0.36);
    float shallow = shore * max(1.0 - 2.8 * margin, 0.0);
    float clear = shore * clamp(0.7 - 6.0 * margin, 0.0, 1.0);
    float foam = shore * wet * clamp(0.7 - 22.0 * margin + 2.5 * sum.slope.x, 0.0, 0.7);
    vec3 beach = mix(land, SAND * (1.0 + sum.tone), sand) * (1.0 - damp);
    return mix(mix(beach, mix(water, SHALLOWS, shallow), wet * (1.0 - clear)), vec3(0.9), foam);
}

// Lays the reflection of the sky and of the sun over the colour that comes up from the water.
vec3 reflect_sky(vec3 colour, vec3 view, layers sum, float wet, float clouds, float sun_visible)
{
    // At a grazing angle the sides of waves that face the eye hide the others, and more so in
    // a gust. The normal is nearly upright, so (tilt, 1) is nearly a unit vector.
    vec2 tilt = -0.4 * sum.slope - (0.04 + 0.07 * sum.noise) * view.xy;
    float facing = dot(view.xy, tilt) + view.z;
    vec3 ray = vec3(view.xy - 2.0 * facing * tilt, abs(view.z - 2.0 * facing));
    vec2 side = vec2(textureSize(sky_map, 0));
    vec2 at = clamp(0.5 + vec2(ray.x, -ray.y) * (0.5 / (1.0 + ray.z)), 0.0, 0.999);
    vec3 sky = texelFetch(sky_map, ivec2(at * side), 0).rgb;

    // Waves that are too small to see blur the clouds, and widen the glint and dim it.
    float resolved = 1.0 / (1.0 + sum.footprint);
    sky = mix(fog.rgb * vec3(0.8, 0.88, 0.97), sky, clouds * (0.3 + 0.6 * resolved));
    vec3 off_sun = ray - to_sun.xyz;
    float glint = 1.0 / (1.0 + (4.0 * dot(off_sun.xy, off_sun.xy) + off_sun.z * off_sun.z) * (8.0 + 50.0 * resolved));
    float grazing = 1.0 - abs(facing);
    grazing *= grazing;
    float fresnel = 0.06 + 0.9 * grazing * grazing; // Schlick's, with a lower power for sRGB
    return mix(colour, sky, fresnel * wet) + sun_light.rgb * (glint * glint * (0.4 + 0.6 * resolved) * wet * sun_visible);
}
