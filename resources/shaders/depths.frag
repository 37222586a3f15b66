// Each pixel's distance along the view axis, as the four bytes of a float, with the top row first.
uniform highp sampler2D ground_depths;
out vec4 colour;

void main()
{
    float depth = texelFetch(ground_depths, ivec2(gl_FragCoord.x, screen.y - gl_FragCoord.y), 0).r;
    uint bits = depth > 0.0 ? floatBitsToUint(forward.w / depth) : 0x7f800000u;
    colour = vec4(uvec4(bits) >> uvec4(0u, 8u, 16u, 24u) & 255u) / 255.0;
}
