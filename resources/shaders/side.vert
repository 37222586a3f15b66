// A wall or, with `is_floor`, a piece of the floor. Positions are relative to the eye.
layout(location = 0) in vec4 ends;    // x and y of one end or corner, and of the other
layout(location = 1) in vec4 heights; // z at both ends: of the drawn ground, and of the terrain
layout(location = 2) in vec2 normal;
uniform bool is_floor;
uniform float floor_z;
uniform float lift; // of the wall's top, in pixels
out vec3 position;
out vec2 tops; // the drawn ground and the terrain above this point
flat out vec3 outward;

void main()
{
    vec2 corner = vec2(gl_VertexID >> 1, 1 - (gl_VertexID & 1));
    tops = mix(heights.xz, heights.yw, corner.x);
    outward = is_floor ? vec3(0.0, 0.0, -1.0) : vec3(normal, 0.0);
    position = vec3(mix(ends.xy, ends.zw, is_floor ? corner : corner.xx), floor_z);
    if (!is_floor && corner.y > 0.0) {
        position.z = tops.x;
        position.z += lift * max(dot(position, forward.xyz), 0.0) * 2.0 * up.w / screen.y;
    }
    gl_Position = project(position);
}
