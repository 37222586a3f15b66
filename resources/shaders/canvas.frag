uniform sampler2D font;
in vec2 uv; // x is -1 for a quad; a disc is the unit circle round (-3, 0)
in vec4 vertex_colour;
out vec4 colour;

void main()
{
    float disc = clamp((1.0 - distance(uv, vec2(-3.0, 0.0))) / max(fwidth(uv.x), 1e-6), 0.0, 1.0);
    float coverage = uv.x >= 0.0 ? textureLod(font, uv, 0.0).r : uv.x > -1.5 ? 1.0 : disc;
    colour = vec4(vertex_colour.rgb, vertex_colour.a * coverage);
}
