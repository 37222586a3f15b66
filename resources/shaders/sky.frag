uniform sampler2D sky_map; // the upper hemisphere, in stereographic projection: see talus_sky_bake
in vec2 ndc;
out vec4 colour;

void main()
{
    vec3 ray = normalize(forward.xyz + right.xyz * (ndc.x * right.w) + up.xyz * (ndc.y * up.w));
    // The horizon comes down to the curved ground's, and the sky above it less and less.
    ray = normalize(vec3(ray.xy, ray.z + eye_height.z * length(ray.xy) * min(1.0 - ray.z, 1.0)));
    vec3 sky = textureLod(sky_map, 0.5 + vec2(0.5, -0.5) * ray.xy / (1.0 + abs(ray.z)), 0.0).rgb;
    colour = vec4(ray.z > 0.0 ? sky : fog.rgb, 1);
}
