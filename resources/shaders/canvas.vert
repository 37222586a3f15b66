layout(location = 0) in vec4 vertex; // in pixels from the top left, and in the font's texture
layout(location = 1) in vec4 in_colour;
out vec2 uv;
out vec4 vertex_colour;

void main()
{
    uv = vertex.zw;
    vertex_colour = in_colour;
    gl_Position = vec4((vertex.xy / screen.xy * 2.0 - 1.0) * vec2(1, -1), 0, 1);
}
