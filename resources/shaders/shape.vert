layout(location = 0) in vec3 vertex;
layout(location = 1) in vec4 in_colour;
out vec4 vertex_colour;

void main()
{
    vertex_colour = in_colour;
    gl_Position = project(vertex);
}
