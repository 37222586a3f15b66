// The picture that the processor cast. With DEEP, what is drawn after it hides behind its hills.
uniform sampler2D colours, depths;
out vec4 colour;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.x, screen.y - gl_FragCoord.y);
    colour = texelFetch(colours, pixel, 0);
#ifdef DEEP
    gl_FragDepth = forward.w / texelFetch(depths, pixel, 0).r;
#endif
}
