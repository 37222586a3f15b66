// What a window shows behind a transparent picture.
out vec4 colour;

void main()
{
    ivec2 square = ivec2(gl_FragCoord.xy / (12.0 * screen.w));
    colour = vec4(vec3(((square.x + square.y) & 1) == 0 ? 1.0 : 0.9), 1.0);
}
