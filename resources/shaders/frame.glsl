// Comes before every shader. The block mirrors frame_uniforms in gl/frame.c.
// Positions are relative to the eye, so that floats keep their precision far from the origin.
#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp sampler2DArray;
#endif
layout(std140) uniform Frame {
    mat4 to_clip;
    vec4 right, up;   // xyz: unit vectors; w: tan of half the field of view along each
    vec4 forward;     // xyz: the unit view axis; w: the distance of the near plane
    vec4 eye_cell;    // xy: the anchor, a sample near the eye; zw: the eye from there, in cells
    vec4 eye_height;  // x + y: the eye's height, split over two floats; z: talus_horizon_dip
    vec4 to_world;    // xyz: world units per column, per row and per unit of height; w: 1 / (2 radius)
    vec4 light_uv, albedo_uv; // texture coordinates = cells from the anchor * xy + zw
    vec4 to_sun;      // xyz: a unit vector; w: 1 with shadows, else 0
    vec4 sun_light, sky_light;
    vec4 fog;        // rgb: the fog's colour; w: its density
    vec4 untextured;  // rgb: the albedo without texturing; w: 1 with lighting, else 0
    vec4 screen;      // xy: size in pixels; z: clip z at infinity; w: pixels per point
};

// A list is a texture that stands for a long array: see gl/device_array.h.
uniform int list_bits;
ivec2 list_texel(int index)
{
    return ivec2(index & ((1 << list_bits) - 1), index >> list_bits);
}

// A position relative to the eye, from cells relative to the anchor and a height.
vec3 from_eye(vec2 cells, float height)
{
    return vec3(cells - eye_cell.zw, height - eye_height.x - eye_height.y) * to_world.xyz;
}

// From a position relative to the eye to clip space, as talus_curved lowers it.
vec4 project(vec3 position)
{
    return to_clip * vec4(position.xy, position.z - dot(position.xy, position.xy) * to_world.w, 1.0);
}

// The width that a pixel covers at a depth of 1.
float pixel_size()
{
    return 2.0 * up.w / screen.y;
}

// `baked` is a texel of the light map: N.L, sun visibility, ambient occlusion.
vec3 lighting(vec3 baked)
{
    vec2 visibility = mix(vec2(1), baked.gb, to_sun.w);
    return mix(vec3(1), sqrt(sky_light.rgb * visibility.y + sun_light.rgb * (baked.r * visibility.x)), untextured.w);
}

vec3 apply_fog(vec3 colour, vec3 position)
{
    return mix(fog.rgb, colour, exp(-fog.w * length(position)));
}
