layout(location = 0) in vec4 sprite; // column, row, the ground's height, size in world units
#define VERTEX
#include "maps.glsl"
uniform float aspect;
uniform float tree; // 1 for the built-in trees, which vary and are lit as round things; else 0
out vec2 uv;
out vec3 position, light;

// Three numbers from -1 to 1 that stay with a sprite.
vec3 variation()
{
    uint bits = floatBitsToUint(sprite.x) * 0x9e3779b1u ^ floatBitsToUint(sprite.y);
    bits = (bits ^ bits >> 15u) * 0x846ca68bu;
    return vec3(uvec3(bits) >> uvec3(24u, 16u, 8u) & 255u) / 127.5 - 1.0;
}

void main()
{
    vec2 cells = sprite.xy - eye_cell.xy;
    find_window(cells);
    vec3 base = from_eye(cells, sprite.z), varied = tree * variation();
    // Upright from the side, and leaning back from above, where it would shrink to a line.
    vec3 upward = normalize(mix(vec3(0, 0, 1), up.xyz, forward.z * forward.z));
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    float across = corner.x - 0.5;
    position = base + sprite.w * (right.xyz * across * aspect * (1.0 + 0.18 * varied.x) + upward * corner.y);
    uv = vec2(0.5 + (varied.y < 0.0 ? -across : across), 1.0 - corner.y);

    // Light passes through foliage, so its far side from the sun is not black.
    float cosine = 0.5 + 0.5 * dot(to_sun.xyz, 2.2 * across * right.xyz - 0.6 * forward.xyz + 0.3 * upward);
    light = lighting(vec3(mix(0.6, max(cosine, 0.0), tree), light_at(cells).gb));
    light *= 1.0 + varied.z * vec3(0.14, 0.1, 0.03) + 0.06 * varied.y;
    gl_Position = project(position);
}
