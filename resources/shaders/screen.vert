// One triangle that covers the picture, at the far end of the depth range.
out vec2 across;

void main()
{
    across = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4 - 1;
    gl_Position = vec4(across, screen.z, 1);
}
