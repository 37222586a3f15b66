uniform sampler2D font;
in vec2 uv; // negative for a solid shape
in vec4 vertex_colour;
out vec4 colour;

void main()
{
    colour = vec4(vertex_colour.rgb, vertex_colour.a * (uv.x < 0 ? 1 : textureLod(font, uv, 0).r));
}
