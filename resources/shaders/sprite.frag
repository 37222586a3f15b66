uniform sampler2D picture; // premultiplied, so that clear texels do not darken the outline
in vec2 spot;
in vec3 position, light;
out vec4 colour;

void main()
{
    vec4 texel = texture(picture, spot);
    if (texel.a < 0.35)
        discard;
    colour = vec4(through_haze(texel.rgb / texel.a * light, position), 1);
}
