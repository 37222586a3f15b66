layout(location = 0) in vec4 sprite; // column, row, the ground's height, and its own in the world
uniform sampler2D light_map;
uniform float aspect;
out vec2 spot;
out vec3 position, light;

void main()
{
    vec2 cells = sprite.xy - eye_cell.xy;
    vec3 foot = from_eye(cells, sprite.z);
    // Upright from the side, and leaning back from above, where it would shrink to a line.
    vec3 rise = normalize(mix(vec3(0, 0, 1), up.xyz, forward.z * forward.z));
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    position = foot + sprite.w * (right.xyz * (corner.x - 0.5) * aspect + rise * corner.y);
    spot = vec2(corner.x, 1 - corner.y);
    light = daylight(vec3(0.6, textureLod(light_map, cells * light_place.xy + light_place.zw, 0).gb));
    gl_Position = to_clip * vec4(position, 1);
}
