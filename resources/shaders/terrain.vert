// An index is a sample's number, so a vertex needs nothing but its height.
layout(location = 0) in float height;
uniform vec2 sea; // x: its level; y: how far land and water overlap, so that no crack shows
out vec2 cells;
out vec3 position;

void main()
{
    int width = int(eye_height.z);
    cells = vec2(gl_VertexID % width, gl_VertexID / width) - eye_cell.xy;
#ifdef WATER
    // Instance 0 is the mesh above the sea. Instance 1 is the rest, flattened onto it.
    float above = height - sea.x;
    gl_ClipDistance[0] = gl_InstanceID == 0 ? sea.y + above : sea.y - above;
    position = from_eye(cells, gl_InstanceID == 0 ? height : sea.x);
#else
    position = from_eye(cells, height);
#endif
    gl_Position = to_clip * vec4(position, 1);
}
