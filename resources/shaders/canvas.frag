uniform sampler2D font;
in vec2 spot; // negative for a solid shape
in vec4 paint;
out vec4 colour;

void main()
{
    colour = vec4(paint.rgb, paint.a * (spot.x < 0 ? 1 : textureLod(font, spot, 0).r));
}
