// The layers of material tiles: see talus/shading.h. voxel/kernel/materials.inc does the same.
uniform sampler2D material_tiles;
uniform vec4 tile_origin; // xyz: the eye, in repeats of the coarsest layer; w: repeats a world unit
uniform vec3 layering;    // x: the coarsest texel; y: the number of layers; z: a texel of the maps

const float LAND = 0.0, HEATH = 1.0, GRASS = 2.0, GRAVEL = 3.0, ROCK = 4.0, SNOW = 5.0, RIPPLES = 6.0;
const float TILES = 7.0, TILE_SIDE = 256.0;

// How much of the ground each is, from 0 to 1. Each covers those before it.
struct shares {
    float green, rock, snow, water;
};

// The sum of the layers at a pixel.
struct layers {
    vec2 uv;     // in the last layer's tile
    vec2 to_sun; // along u and v
    float width, footprint; // of the pixel on the ground: across, and allowing for the slant
    float tone, noise;
    vec2 slope;
};

// r, g, b and a from -1 to 1.
vec4 tile_texel(float material, vec2 uv)
{
    vec2 at = uv * (TILE_SIDE / (TILE_SIDE + 1.0)) + 0.5 / (TILE_SIDE + 1.0);
    return textureLod(material_tiles, vec2(at.x, (at.y + material) / TILES), 0.0) * 2.0 - 256.0 / 255.0;
}

// A layer fades out as its texels shrink from one and a half pixels to a half.
float layer_weight(float texel, float footprint)
{
    return clamp(texel / footprint - 0.5, 0.0, 1.0);
}

// The coarsest layer, projected from above, or on a cliff along the axis that it faces most. The
// seam between the two passes for a joint in rock, so the less rock there is, the steeper it must be.
layers first_layer(vec3 position, float rock, out vec2 jitter)
{
    vec3 across = dFdx(position), down = dFdy(position), facing = abs(cross(across, down));
    vec3 at = position * tile_origin.w + tile_origin.xyz;
    bool cliff = rock > 0.3 && max(facing.x, facing.y) > facing.z * (2.5 - 1.5 * rock);
    bool along_y = cliff && facing.x > facing.y;

    layers sum;
    sum.uv = fract(vec2(along_y ? at.y : at.x, cliff ? at.z : at.y));
    sum.to_sun = vec2(along_y ? to_sun.y : to_sun.x, cliff ? to_sun.z : to_sun.y);
    sum.width = dot(position, forward.xyz) * (2.0 * up.w / screen.y);
    sum.footprint = max(sum.width, 0.33 * sqrt(max(dot(across, across), dot(down, down))));
    vec4 texel = tile_texel(LAND, sum.uv) * layer_weight(layering.x, sum.footprint);
    sum.tone = texel.r;
    sum.slope = texel.gb;
    sum.noise = 0.4 * texel.a;
    jitter = vec2(texel.a + 2.0 * texel.g, 2.0 * texel.b - 4.0 * texel.r);
    return sum;
}

// Positive where a material shows. The noise never takes it to where its share is 0, or off a 1.
vec4 margins(shares of, float noise)
{
    return vec4(of.green, of.rock, of.snow, of.water) - 0.5 + clamp(noise, -0.45, 0.45) * vec4(-1.3, 1.0, -1.0, 0.3);
}

// Each finer layer shows the material that the noise so far has chosen.
void add_finer_layers(inout layers sum, shares of)
{
    float texel = layering.x / 4.0, left = layering.y - 1.0, noise_gain = 0.36;
    float weight = layer_weight(texel, sum.footprint);
    do {
        vec4 margin = margins(of, sum.noise);
        float material = margin.x > 0.0 ? (left > 2.0 ? HEATH : GRASS) : (left > 3.0 ? HEATH : GRAVEL);
        material = margin.w > 0.0 ? RIPPLES : margin.z > 0.0 ? SNOW : margin.y > 0.0 ? ROCK : material;
        sum.uv = fract(sum.uv * 4.0);
        vec4 found = tile_texel(material, sum.uv) * weight;
        // The coarser layers fade a little under each finer one, or their sum would be too harsh.
        sum.tone = sum.tone * (1.0 - 0.2 * weight) + found.r;
        sum.slope = sum.slope * (1.0 - 0.38 * weight) + found.gb;
        sum.noise += noise_gain * found.a;
        noise_gain *= 0.8;
        texel /= 4.0;
        left -= 1.0;
        weight = layer_weight(texel, sum.footprint);
    } while (left > 0.0 && weight > 0.0);
}
