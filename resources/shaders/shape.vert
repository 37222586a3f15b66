layout(location = 0) in vec3 corner;
layout(location = 1) in vec4 corner_colour;
out vec4 paint;

void main()
{
    paint = corner_colour;
    gl_Position = to_clip * vec4(corner, 1);
}
