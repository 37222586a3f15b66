// Where the light, the albedo and the holes come from: a surface's maps or, with WINDOWS, the
// layers of gl/windows.c. With PAGED too, the surface is their layer 0. Else they hold only imagery.
uniform sampler2D light_map, albedo_map;

#ifndef VERTEX
vec3 across, down; // from the ground at this pixel to that at the next, in x and in y; set before all else

// `uv` is as light_uv.
vec4 map_texel(sampler2D map, vec2 cells, vec4 uv)
{
#ifdef DEFERRED
    vec2 scale = uv.xy / to_world.xy;
    return textureGrad(map, cells * uv.xy + uv.zw, across.xy * scale, down.xy * scale);
#else
    return texture(map, cells * uv.xy + uv.zw);
#endif
}
#endif

#ifdef WINDOWS
uniform sampler2DArray window_lights, window_albedos;
// From the coarsest to the finest, in cells from the anchor. One that is not in use has no size.
uniform vec4 window_boxes[WINDOWS];  // xy: the centre; zw: half the size
uniform vec4 window_places[WINDOWS]; // texture coordinates = cells * x + yz; w: the layer
uniform vec4 whole_light_uv, whole_albedo_uv; // likewise * xy + zw, in layer 0
uniform float window_side, window_bias; // in texels; and a factor on the pixel's footprint

bool in_window;
float layer;
vec4 layer_uv;

void find_window(vec2 cells)
{
    int found = -1;
    for (int k = 0; k < WINDOWS; k++)
        found = all(lessThan(abs(cells - window_boxes[k].xy), window_boxes[k].zw)) ? k : found;
    vec4 place = window_places[max(found, 0)];
    in_window = found >= 0;
    layer = in_window ? place.w : 0.0;
    layer_uv = in_window ? place.xxyz : whole_light_uv;
}

#ifndef VERTEX
// The gradients are given, as the texture coordinates jump at a window's border.
vec4 layer_texel(sampler2DArray layers, vec2 cells, vec4 uv)
{
    vec2 scale = uv.xy * window_bias / to_world.xy;
    return textureGrad(layers, vec3(cells * uv.xy + uv.zw, layer), across.xy * scale, down.xy * scale);
}
#endif
#else
void find_window(vec2 cells)
{
}
#endif

// These go after find_window.
vec4 light_at(vec2 cells)
{
#if defined(PAGED) && defined(VERTEX)
    return textureLod(window_lights, vec3(cells * layer_uv.xy + layer_uv.zw, layer), 0.0);
#elif defined(PAGED)
    return layer_texel(window_lights, cells, layer_uv);
#elif defined(VERTEX)
    return textureLod(light_map, cells * light_uv.xy + light_uv.zw, 0.0);
#else
    return map_texel(light_map, cells, light_uv);
#endif
}

#ifndef VERTEX
vec3 albedo_at(vec2 cells)
{
#ifdef PAGED
    return layer_texel(window_albedos, cells, in_window ? layer_uv : whole_albedo_uv).rgb;
#else
    vec3 albedo = map_texel(albedo_map, cells, albedo_uv).rgb;
#ifdef WINDOWS
    vec3 finer = layer_texel(window_albedos, cells, layer_uv).rgb;
    albedo = in_window ? finer : albedo;
#endif
    return albedo;
#endif
}

uniform usampler2D holes; // a talus_hole_view as a list, or with PAGED one after another
uniform ivec3 hole_grid;  // xy: the last cell; z: the view's stride

// 1 on the ground, and 0 in a hole.
float ground_at(vec2 cells)
{
#ifdef PAGED
    vec2 at = (cells * layer_uv.xy + layer_uv.zw) * window_side - 0.5;
    ivec2 cell = clamp(ivec2(at), ivec2(0), hole_grid.xy) + ivec2(0, int(layer * window_side));
#else
    ivec2 cell = clamp(ivec2(floor(cells)) + ivec2(eye_cell.xy), ivec2(0), hole_grid.xy);
#endif
    return float(~texelFetch(holes, list_texel(cell.y * hole_grid.z + (cell.x >> 5)), 0).r >> (cell.x & 31) & 1u);
}
#endif
