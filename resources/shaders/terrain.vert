// An index is a sample's number, so a vertex needs nothing but its height.
layout(location = 0) in float height;
out vec2 cells;
out vec3 position;

void main()
{
    int width = int(eye_height.z);
    cells = vec2(gl_VertexID % width, gl_VertexID / width) - eye_cell.xy;
    position = from_eye(cells, height);
    gl_Position = to_clip * vec4(position, 1);
}
