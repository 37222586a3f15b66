// Copies the voxel renderer's image. With WRITE_DEPTH, its depths occlude the later passes.
uniform sampler2D colours, depths;
out vec4 colour;

void main()
{
    ivec2 pixel = ivec2(gl_FragCoord.x, screen.y - gl_FragCoord.y);
    colour = texelFetch(colours, pixel, 0);
    colour.rgb *= colour.a;
#ifdef WRITE_DEPTH
    gl_FragDepth = forward.w / texelFetch(depths, pixel, 0).r;
#endif
}
