uniform sampler2D sprite_image; // premultiplied, so that clear texels do not darken the outline
in vec2 uv;
in vec3 position, light;
out vec4 colour;

void main()
{
    vec4 texel = texture(sprite_image, uv);
    if (texel.a < 0.35)
        discard;
    colour = vec4(apply_fog(texel.rgb / texel.a * light, position), 1);
}
