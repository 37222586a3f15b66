// Comes before every shader. The block mirrors frame_uniforms in gl/frame.h.
// Positions are relative to the eye, so that floats keep their precision far from the origin.
layout(std140) uniform Frame {
    mat4 to_clip;
    vec4 right, up, forward; // unit vectors; w: tan of half the field of view, and the near plane
    vec4 eye_cell;           // xy: a sample near the eye; zw: the eye from there, in cells
    vec4 eye_height;         // x + y: in the terrain's heights; z: the terrain's width
    vec4 to_world;           // from cells and heights
    vec4 light_place, albedo_place; // texture coordinates = cells from eye_cell * xy + zw
    vec4 to_sun;             // w: 1 with shadows
    vec4 sun_light, sky_light;
    vec4 haze;               // w: the fog's density
    vec4 plain;              // w: 1 with lighting
    vec4 screen;             // xy: size in pixels; z: clip z at infinity; w: pixels to a point
};

vec3 from_eye(vec2 cells, float height)
{
    return vec3(cells - eye_cell.zw, height - eye_height.x - eye_height.y) * to_world.xyz;
}

// `baked` is a texel of the light map: facing the sun, sun in sight, sky in sight.
vec3 daylight(vec3 baked)
{
    vec2 open = mix(vec2(1), baked.gb, to_sun.w);
    return mix(vec3(1), sqrt(sky_light.rgb * open.y + sun_light.rgb * (baked.r * open.x)), plain.w);
}

vec3 through_haze(vec3 colour, vec3 position)
{
    return mix(haze.rgb, colour, exp(-haze.w * length(position)));
}
