layout(location = 0) in vec4 sprite; // column, row, the ground's height, size in world units
uniform sampler2D light_map;
uniform float aspect;
out vec2 uv;
out vec3 position, light;

void main()
{
    vec2 cells = sprite.xy - eye_cell.xy;
    vec3 base = from_eye(cells, sprite.z);
    // Upright from the side, and leaning back from above, where it would shrink to a line.
    vec3 upward = normalize(mix(vec3(0, 0, 1), up.xyz, forward.z * forward.z));
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    position = base + sprite.w * (right.xyz * (corner.x - 0.5) * aspect + upward * corner.y);
    uv = vec2(corner.x, 1 - corner.y);
    light = lighting(vec3(0.6, textureLod(light_map, cells * light_uv.xy + light_uv.zw, 0).gb));
    gl_Position = to_clip * vec4(position, 1);
}
