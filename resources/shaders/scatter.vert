// A point for each texel of a list that is to be written: see gl/device_array.h.
layout(location = 0) in uvec4 new_words;
layout(location = 1) in int place;
uniform ivec2 size; // of the texture
flat out uvec4 words;

void main()
{
    words = new_words;
    vec2 centre = vec2(place % size.x, place / size.x) + 0.5;
    gl_Position = vec4(2.0 * centre / vec2(size) - 1.0, 0.5, 1.0);
    gl_PointSize = 1.0;
}
