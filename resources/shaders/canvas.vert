layout(location = 0) in vec4 corner; // in pixels from the top left, and in the font's texture
layout(location = 1) in vec4 corner_colour;
out vec2 spot;
out vec4 paint;

void main()
{
    spot = corner.zw;
    paint = corner_colour;
    gl_Position = vec4((corner.xy / screen.xy * 2 - 1) * vec2(1, -1), 0, 1);
}
