// The layers of material tiles: see doc/look.md. The voxel kernel's *_layers.inc do the same.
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
    float width, footprint; // of the pixel on the ground: across the view, and allowing for the slant
    float shade;            // of the two coarse layers: their tone and their relief in one
    float tone;             // of the fine layers
    vec2 slope;             // of the fine layers, and of all ripples
    float noise;
    bool cliff;
};

// r, g, b and a from -1 to 1.
vec4 tile_texel(float material, vec2 uv)
{
    vec2 at = uv * (vec2(1.0, 1.0 / TILES) * (TILE_SIDE / (TILE_SIDE + 1.0)));
    at += vec2(0.5 / (TILE_SIDE + 1.0), (0.5 / (TILE_SIDE + 1.0) + material) * (1.0 / TILES));
    return textureLod(material_tiles, at, 0.0) * 2.0 - 256.0 / 255.0;
}

// A layer fades out as its texels shrink from one and a half pixels to a half.
float layer_weight(float texel, float footprint)
{
    return clamp(texel / footprint - 0.5, 0.0, 1.0);
}

float coarse_shade(vec4 texel, vec2 to_sun)
{
    return texel.r - 0.6 * dot(texel.gb, to_sun);
}

// The coarsest layer, projected from above, or on a cliff along the axis that it faces most. The
// seam between the two passes for a joint in rock, so the less rock there is, the steeper it must be.
layers first_layer(vec3 position, float rock, out vec2 jitter)
{
    vec3 facing = abs(cross(across, down));
    vec3 at = position * tile_origin.w + tile_origin.xyz;
    layers sum;
    sum.cliff = max(facing.x, facing.y) > facing.z * (2.5 - 1.5 * rock);
    bool along_y = sum.cliff && facing.x > facing.y;
    sum.uv = fract(vec2(along_y ? at.y : at.x, sum.cliff ? at.z : at.y));
    sum.to_sun = vec2(along_y ? to_sun.y : to_sun.x, sum.cliff ? to_sun.z : to_sun.y) * untextured.w;
    sum.width = dot(position, forward.xyz) * pixel_size();
    // A slanting pixel is longer than it is wide. Going by its whole length would blur the ground.
    sum.footprint = max(sum.width, 0.33 * sqrt(max(dot(across, across), dot(down, down))));
    vec4 texel = tile_texel(LAND, sum.uv) * layer_weight(layering.x, sum.footprint);
    sum.shade = coarse_shade(texel, sum.to_sun);
    sum.tone = 0.0;
    sum.slope = vec2(0);
    sum.noise = 0.4 * texel.a;
    jitter = vec2(3.0 * texel.g, 3.0 * texel.b);
    return sum;
}

void add_second_layer(inout layers sum, shares of)
{
    bool wet = of.water > 0.5;
    sum.uv = fract(sum.uv * 4.0);
    vec4 texel = tile_texel(wet ? RIPPLES : sum.cliff || of.rock > 0.5 ? ROCK : HEATH, sum.uv);
    texel *= layer_weight(layering.x / 4.0, sum.footprint);
    sum.shade += coarse_shade(texel, sum.to_sun);
    sum.slope = wet ? texel.gb : vec2(0);
    sum.noise += 0.36 * texel.a;
}

// Positive where a material shows. The noise never takes it to where its share is 0, or off a 1.
vec4 margins(shares of, float noise)
{
    return vec4(of.green, of.rock, of.snow, of.water) - 0.5 + clamp(noise, -0.45, 0.45) * vec4(-1.3, 1.0, -1.0, 0.3);
}

// Each shows the material that the noise so far has chosen. The test is at the loop's end, as a
// software driver would else run the body once more, for no pixel.
void add_fine_layers(inout layers sum, shares of)
{
    float texel = layering.x / 16.0, left = layering.y - 2.0, noise_gain = 0.36 * 0.8;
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
