// One plain material, since nothing is known of what lies under the ground.
uniform float floor_z, top_z, water_z;
in vec3 position;
in vec2 tops;
flat in vec3 outward;
out vec4 colour;

const vec3 EARTH = vec3(0.66, 0.60, 0.53), SHALLOW = vec3(0.50, 0.72, 0.82), DEEP = vec3(0.20, 0.40, 0.62);

void main()
{
    float pixel = dot(position, forward.xyz) * 2.0 * up.w / screen.y, thickness = top_z - floor_z;
    // Darker towards the floor, and along the top, which sets the wall off from the ground.
    float below_top = ((tops.y < water_z ? tops.y : tops.x) - position.z) / (pixel * screen.w);
    vec3 albedo = EARTH * mix(0.72, 1.0, sqrt(clamp((position.z - floor_z) / thickness, 0.0, 1.0)));
    albedo *= mix(0.7, 1.0, smoothstep(0.5, 4.0, below_top));
    float above_bed = (position.z - tops.y) / max(fwidth(position.z - tops.y), 1e-20);
    if (tops.y < water_z && outward.z == 0.0)
        albedo = mix(albedo, mix(SHALLOW, DEEP, sqrt(clamp((water_z - position.z) / thickness, 0.0, 1.0))),
                     clamp(above_bed + 0.5, 0.0, 1.0));
    // The light wraps round, so that two walls in shadow still differ.
    float facing = 0.5 + 0.5 * dot(outward, to_sun.xyz);
    colour = vec4(apply_fog(albedo * lighting(vec3(0.8 * facing * facing, 1.0, 0.9)), position), 1.0);
}
