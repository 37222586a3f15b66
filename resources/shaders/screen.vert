// One triangle that covers the viewport, at the far end of the depth range.
out vec2 ndc;

void main()
{
    ndc = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    gl_Position = vec4(ndc, screen.z, 1);
}
