/* The detail of the filtered ground, as in ground.glsl, at three costs:
 *
 *   far    No layer shows, and the lit colour stays as it is.
 *   middle Only the coarsest layer shows. It scales the lit colour, to first order in its relief.
 *   near   The pixel is shaded in full from the surface's own maps, which are magnified there.
 *
 * Water is reflected in at any distance. A pixel's result never depends on its neighbours'. */

/* The ground that some vectors of pixels show. */
typedef struct ground_pixels {
    int count;
    map_points at[MAX_SPAN_VECTORS];
    ints lod[MAX_SPAN_VECTORS]; /* of the colours, not clamped */
    ints fog[MAX_SPAN_VECTORS];
    channels colour[MAX_SPAN_VECTORS];
} ground_pixels;

/* What the shading needs to know of a vector of pixels. */
typedef struct ground_point {
    map_points at;
    directions view;
    floats depth;
    floats sharpness; /* 1 / the footprint, which is 0 for the sky */
    words light;      /* the nearest texel of the light map */
    layers sum;
} ground_point;

KERNEL floats rock_share(const talus_frame *frame, floats cover)
{
    return frame->ground.level_water ? max_floats(2 * cover - 1, splat_float(0)) : cover;
}

/* The lit colours' alpha. */
KERNEL floats water_share(channels lit)
{
    return to_floats((ints)(lit.green_alpha >> 16)) * (1.0F / 255);
}

/* The light map's texel, with the shadows that the look leaves. */
KERNEL texel_floats light_of(const talus_frame *frame, channels texel)
{
    const channels least = unpack((words)splat_int(frame->ground.no_shadows ? 0x00ffff00 : 0));
    return floats_of(
        (channels){texel.red_blue | least.red_blue, texel.green_alpha | least.green_alpha}, 0,
        splat_float(1.0F / 255));
}

KERNEL words nearest_light(const talus_frame *frame, map_points at)
{
    const talus_image *const light = &frame->voxels->surface->lighting.light;
    const mip_level level = {light->pixels, light->width, frame->x.light_shift,
                             frame->y.light_shift};
    return gather(level.texels, texel_index(&level, at, false));
}

/* A map of at least 2x2 texels. */
KERNEL channels sample_map(const talus_map_lookup *map, map_points at)
{
    const floats x = to_floats(at.x) * map->scale_x + map->offset_x;
    const floats y = to_floats(at.y) * map->scale_y + map->offset_y;
    return bilinear(map->pixels, taps_at(splat_int(0), splat_int(map->width),
                                         to_ints(clamp_floats(x, 0, map->last_x)),
                                         to_ints(clamp_floats(y, 0, map->last_y))));
}

KERNEL void place_first_layer(ground_point *point, const talus_frame *frame)
{
    const floats rock = rock_share(frame, to_floats((ints)(point->light >> 24)) * (1.0F / 255));
    /* Ground with little rock is seldom steep enough, so its heights are not read. */
    const masks rocky = rock > 0.3F;
    cliffs cliff = {splat_int(0), splat_int(0)};
    if (any(rocky)) {
        cliff = find_cliffs(frame, point->at, rock);
        cliff = (cliffs){cliff.steep & rocky, cliff.along_y & rocky};
    }
    const floats repeats =
        select_floats(layer_weight(frame->ground.texel, point->sharpness) > 0,
                      point->depth * frame->ground.repeats_per_unit, splat_float(0));
    const directions view = point->view;
    point->sum = place_layers(
        frame, (directions){view.x * repeats, view.y * repeats, view.z * repeats}, cliff);
}

/* Reads the coarsest layer, and returns the factor for the lit colour in 128ths. */
KERNEL words add_first_layer(ground_point *point, const talus_frame *frame, channels lit)
{
    layers *const sum = &point->sum;
    const texel_floats found = tile_texel(frame, splat_int(TALUS_MATERIAL_LAND), sum,
                                          layer_weight(frame->ground.texel, point->sharpness));
    const texel_floats light = light_of(frame, unpack(point->light));
    const floats water = water_share(lit), rough = roughness(rock_share(frame, light.a), water);
    sum->tone = found.r;
    sum->slope_u = found.g * rough;
    sum->slope_v = found.b * rough;
    sum->noise = 0.4F * found.a;
    /* The derivative of log(sqrt(sky + sun)) by the relief, for green. */
    const floats sky = frame->ground.sky_light[1] * light.b,
                 sun = frame->ground.sun_light[1] * light.g;
    const floats gain = (0.25F * sky + 0.5F * sun) / (sky + sun * light.r + 0.01F);
    const floats change = found.r * (1 - water) + gain * relief_of(sum, water);
    return (words)to_ints(clamp_floats(128.5F + 128 * change, 64, 255));
}

KERNEL shares shares_of(const talus_frame *frame, rgb albedo, floats cover)
{
    const floats none = splat_float(0);
    const floats green =
        (2 * albedo.g - albedo.r - albedo.b) / max_floats(albedo.g, splat_float(0.01F));
    const floats level = frame->ground.level_water ? max_floats(1 - 2 * cover, none) : none;
    const floats blue =
        frame->ground.blue_water ? saturate((albedo.b - albedo.r) * 8 - 0.45F) : none;
    return (shares){clamp_floats(green * 1.7F - 0.05F, 0, 0.95F), rock_share(frame, cover),
                    saturate(2.5F * min_floats(albedo.r, 2 * albedo.b - albedo.r) - 1.25F),
                    max_floats(level, blue)};
}

KERNEL rgb separate(rgb albedo, const shares *of, const shares *shown)
{
    const rgb bare = mix_rgb(albedo, splat_rgb(0.44F, 0.42F, 0.39F),
                             min_floats(of->green + 4 * of->snow, splat_float(1)));
    const floats green = 0.16F + 0.64F * min_floats(albedo.g, splat_float(0.55F));
    const floats dry = 0.2F + 0.8F * albedo.r / max_floats(albedo.g, splat_float(0.01F));
    const rgb grass = {green * min_floats(dry, splat_float(1.03F)), green, green * 0.58F};
    return mix_rgb(mix_rgb(bare, grass, shown->green * (1 - shown->rock)),
                   splat_rgb(0.91F, 0.93F, 0.957F), shown->snow);
}

KERNEL rgb apply_light(const talus_frame *frame, rgb albedo, texel_floats light)
{
    const float *const sky = frame->ground.sky_light, *const sun = frame->ground.sun_light;
    const floats direct = light.r * light.g;
    const float unlit = frame->ground.unlit;
    return (rgb){albedo.r * sqrt_floats(sky[0] * light.b + sun[0] * direct + unlit),
                 albedo.g * sqrt_floats(sky[1] * light.b + sun[1] * direct + unlit),
                 albedo.b * sqrt_floats(sky[2] * light.b + sun[2] * direct + unlit)};
}

/* What steepens a margin so that an outline is about two pixels wide. */
KERNEL floats outline_gain(const talus_frame *frame, const ground_point *point)
{
    return clamp_floats(0.5F * frame->ground.map_texel * point->sharpness, 1, 60);
}

/* The lit colour before any reflection. Adds the finer layers to the point, and sets `water`'s
 * share and light. */
KERNEL rgb shade_in_full(ground_point *point, const talus_frame *frame, floats near,
                         water_point *water)
{
    const talus_ground_shading *const ground = &frame->ground;
    const rgb albedo = rgb_of(sample_map(&ground->albedo, point->at));
    texel_floats light = light_of(frame, sample_map(&ground->light, point->at));
    const shares of = shares_of(frame, albedo, light.a);
    layers *const sum = &point->sum;
    add_finer_layers(sum, frame, &of, point->sharpness);

    const floats gain = outline_gain(frame, point);
    const shares margin = margins(&of, sum->noise);
    const shares shown = {saturate(0.5F + margin.green * gain), saturate(0.5F + margin.rock * gain),
                          saturate(0.5F + margin.snow * gain),
                          saturate(0.5F + margin.water * gain)};
    const floats magnified = min_floats(gain - 1, splat_float(1));
    water->wet =
        select_floats(of.water > 0, mix_floats(of.water, shown.water, magnified), splat_float(0));
    water->sun_visible = light.g;
    if (ground->plain) {
        const float *const open = ground->water_albedo;
        const rgb body =
            splat_rgb(WATER_DIMMING * open[0], WATER_DIMMING * open[1], WATER_DIMMING * open[2]);
        return apply_light(frame, mix_rgb(albedo, body, water->wet), light);
    }
    const floats snow = near * shown.snow, tone = sum->tone * (1 - 0.7F * snow);
    rgb land = mix_rgb(albedo, separate(albedo, &of, &shown), near);
    land = (rgb){land.r * (1 + 1.15F * tone), land.g * (1 + tone), land.b * (1 + 0.8F * tone)};
    const floats relief = relief_of(sum, of.water);
    light.r = max_floats(light.r + relief, splat_float(0)) * (1 - 0.52F * snow);
    light.b *= max_floats(1 + 0.5F * (relief + snow), splat_float(0));
    if (any(of.water > 0))
        land = shore_albedo(land, scale_rgb(albedo, splat_float(WATER_DIMMING)), margin.water,
                            water->wet, magnified, sum);
    return apply_light(frame, land, light);
}

KERNEL floats near_weight(const talus_frame *frame, floats depth)
{
    return saturate(frame->ground.near_depth / (2 * depth) - 0.5F);
}

/* `colour` is the lit one with the first layer, and `share` that of water in it. */
KERNEL_NOINLINE void shade_near_or_wet(channels *colour, ground_point *point,
                                       const talus_frame *frame, const floats *share)
{
    const floats near = near_weight(frame, point->depth);
    const masks on_shore = (*share > 0) & (*share < 1) & (outline_gain(frame, point) > 1);
    const masks in_full = on_shore | ((near > 0) & (*share >= (frame->ground.plain ? 1.0F : 0.0F)));
    water_point water = {point->view, point->sharpness, *share,
                         light_of(frame, unpack(point->light)).g};
    rgb shaded = scale_rgb(rgb_of(*colour), 1 - (1 - WATER_DIMMING) * *share);
    if (any(in_full)) {
        water_point full = water;
        const rgb lit = shade_in_full(point, frame, near, &full);
        shaded =
            (rgb){select_floats(in_full, lit.r, shaded.r), select_floats(in_full, lit.g, shaded.g),
                  select_floats(in_full, lit.b, shaded.b)};
        water.wet = select_floats(in_full, full.wet, water.wet);
        water.sun_visible = select_floats(in_full, full.sun_visible, water.sun_visible);
    }
    if (any(water.wet > 0))
        shaded = reflect_sky(shaded, frame, &water, &point->sum);
    *colour = channels_of(shaded);
}

/* Turns the lit colours into the ground's before the fog. Its first vector is number `first` of the
 * span and of `depths`. A fetch waits a long time for its address, so each stage is a loop. */
KERNEL_NOINLINE void add_detail(ground_pixels *pixels, const talus_frame *frame,
                                const span_input *in, const floats *depths, int first)
{
    const talus_ground_shading *const ground = &frame->ground;
    ground_point points[MAX_SPAN_VECTORS];
    int vectors[MAX_SPAN_VECTORS], count = 0; /* those that have any detail or water */
    for (int i = 0; i < pixels->count; i++) {
        /* Tiles bear a third of the slant, where the colours are filtered over half of it. */
        const floats depth = depths[first + i];
        const floats footprint =
            max_floats(0.66F * footprint_at_lod(frame, pixels->lod[i]), depth * frame->pixel_size);
        const masks detailed = (footprint < 2 * ground->texel) | (depth < ground->near_depth);
        if ((ground->plain || !any(detailed)) && !any(pixels->colour[i].green_alpha > 0xffffU))
            continue;
        ground_point *const point = &points[count];
        point->at = pixels->at[i];
        point->view = view_directions(in, pixels_of(first + i, 1));
        point->depth = depth;
        point->sharpness = 1 / footprint;
        point->light = nearest_light(frame, point->at);
        vectors[count++] = i;
    }
    for (int k = 0; k < count; k++)
        place_first_layer(&points[k], frame);
    for (int k = 0; k < count; k++) {
        channels *const colour = &pixels->colour[vectors[k]];
        const floats share = water_share(*colour);
        const words factor = add_first_layer(&points[k], frame, *colour);
        if (!ground->plain)
            *colour = (channels){scale_bytes(colour->red_blue, factor),
                                 scale_bytes(colour->green_alpha, factor)};
        if (any((share > 0) | (points[k].depth < ground->near_depth)))
            shade_near_or_wet(colour, &points[k], frame, &share);
    }
}
