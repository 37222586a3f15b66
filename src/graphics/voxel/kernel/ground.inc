/* The detail of the filtered ground, as in ground.glsl, at three costs:
 *
 *   far    No layer shows, and the lit colour stays as it is.
 *   middle Only the coarse layers show, and scale the lit colour.
 *   near   The pixel is shaded in full from the surface's own maps, which are magnified there.
 *
 * Water is reflected in at any distance. A pixel's result never depends on its neighbours'. */

/* A vector of pixels of which some are near, or wet. */
typedef struct ground_point {
    channels *colour;
    const tile_point *tile;
    map_points at;
    floats shade, near;
    masks in_full;
    water_point water;
    layers sum;
    /* Only if any lane is shaded in full: */
    rgb albedo;
    texel_floats light;
    shares of;
} ground_point;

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

KERNEL shares shares_of(const talus_frame *frame, rgb albedo, floats cover)
{
    const floats none = splat_float(0);
    const floats green =
        (2 * albedo.g - albedo.r - albedo.b) / max_floats(albedo.g, splat_float(0.01F));
    const floats level = frame->ground.level_water ? max_floats(1 - 2 * cover, none) : none;
    const floats blue =
        frame->ground.blue_water ? saturate((albedo.b - albedo.r) * 8 - 0.45F) : none;
    return (shares){clamp_floats(green * 1.7F - 0.05F, 0, 0.95F),
                    frame->ground.level_water ? max_floats(2 * cover - 1, none) : cover,
                    saturate(2.5F * min_floats(albedo.r, 2 * albedo.b - albedo.r) - 1.25F),
                    max_floats(level, blue)};
}

KERNEL rgb separate(rgb albedo, const shares *of, const shares *shown)
{
    const rgb earth = mix_rgb(albedo, splat_rgb(0.52F, 0.45F, 0.34F),
                              min_floats(1.3F * of->green, splat_float(1)));
    const rgb bare = mix_rgb(earth, splat_rgb(0.44F, 0.42F, 0.39F),
                             min_floats(4 * of->snow + of->green * shown->rock, splat_float(1)));
    const floats green = 0.25F + 0.46F * min_floats(albedo.g, splat_float(0.55F));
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
KERNEL floats outline_gain(const talus_frame *frame, floats sharpness)
{
    return clamp_floats(0.5F * frame->ground.map_texel * sharpness, 1, 60);
}

/* The lit colour before any reflection. `wet` is set to the share of water that shows. */
KERNEL rgb shade_in_full(const ground_point *point, const talus_frame *frame, floats *wet)
{
    const talus_ground_shading *const ground = &frame->ground;
    const shares *const of = &point->of;
    const layers *const sum = &point->sum;
    const floats gain = outline_gain(frame, point->sum.sharpness);
    const shares margin = margins(of, sum->noise);
    const shares shown = {saturate(0.5F + margin.green * gain), saturate(0.5F + margin.rock * gain),
                          saturate(0.5F + margin.snow * gain),
                          saturate(0.5F + margin.water * gain)};
    const floats shore = ground->level_water ? min_floats(gain - 1, splat_float(1)) : point->near;
    *wet = select_floats(of->water > 0, mix_floats(of->water, shown.water, shore), splat_float(0));
    if (ground->plain) {
        const float *const open = ground->water_albedo;
        const rgb body =
            scale_rgb(splat_rgb(open[0], open[1], open[2]), splat_float(WATER_DIMMING));
        return apply_light(frame, mix_rgb(point->albedo, body, *wet), point->light);
    }
    const floats snow = point->near * shown.snow, tone = sum->tone * (1 - 0.7F * snow);
    rgb land = scale_rgb(mix_rgb(point->albedo, separate(point->albedo, of, &shown), point->near),
                         1 + point->shade * (1 - 0.5F * point->near));
    land = (rgb){land.r * (1 + 1.15F * tone), land.g * (1 + tone), land.b * (1 + 0.8F * tone)};
    const floats relief = relief_of(frame, sum, point->tile->projection) * (1 - 0.7F * of->water);
    texel_floats light = point->light;
    light.r = max_floats(light.r + relief, splat_float(0)) * (1 - 0.52F * snow);
    light.b *= max_floats(1 + 0.5F * (relief + snow), splat_float(0));
    if (any(of->water > 0))
        land = shore_albedo(land, scale_rgb(point->albedo, splat_float(WATER_DIMMING)),
                            margin.water, *wet, shore, sum);
    return apply_light(frame, land, light);
}

/* Adds the fine layers to the points that are shaded in full. A layer waits for the one before it,
 * so the points take turns. */
KERNEL void add_fine_layers(ground_point *const *points, int count, const talus_frame *frame)
{
    float texel = frame->ground.texel / 16, noise_gain = 0.36F * 0.8F;
    for (int left = frame->ground.layers - 2; left > 0; left--) {
        bilinear_taps taps[MAX_SPAN_VECTORS];
        floats weights[MAX_SPAN_VECTORS];
        layers *sums[MAX_SPAN_VECTORS];
        int shown = 0;
        for (int k = 0; k < count; k++) {
            layers *const sum = sums[shown] = &points[k]->sum;
            weights[shown] = select_floats(points[k]->in_full, layer_weight(texel, sum->sharpness),
                                           splat_float(0));
            if (!any(weights[shown] > 0))
                continue;
            go_to_next_layer(sum);
            taps[shown++] =
                tile_taps(choose_material(margins(&points[k]->of, sum->noise), left), sum);
        }
        for (int k = 0; k < shown; k++)
            add_fine_layer(sums[k], tile_texel(frame, taps[k], weights[k]), weights[k], noise_gain);
        texel /= 4;
        noise_gain *= 0.8F;
    }
}

KERNEL void finish_point(ground_point *point, const talus_frame *frame)
{
    water_point *const water = &point->water;
    rgb shaded = scale_rgb(rgb_of(*point->colour), 1 - (1 - WATER_DIMMING) * water->wet);
    if (any(point->in_full)) {
        floats wet;
        const rgb lit = shade_in_full(point, frame, &wet);
        shaded = (rgb){select_floats(point->in_full, lit.r, shaded.r),
                       select_floats(point->in_full, lit.g, shaded.g),
                       select_floats(point->in_full, lit.b, shaded.b)};
        water->wet = select_floats(point->in_full, wet, water->wet);
    }
    if (any(water->wet > 0)) {
        water->sun_visible = light_of(frame, unpack(nearest_light(frame, point->at))).g;
        if (any(point->in_full))
            water->sun_visible = select_floats(point->in_full, point->light.g, water->sun_visible);
        shaded = reflect_sky(shaded, frame, water, &point->sum);
    }
    *point->colour = channels_of(shaded);
}

KERNEL_NOINLINE void shade_near_or_wet(ground_point *points, int count, const talus_frame *frame)
{
    const talus_ground_shading *const ground = &frame->ground;
    ground_point *in_full[MAX_SPAN_VECTORS];
    int full_count = 0;
    for (ground_point *point = points; point < points + count; point++) {
        const floats wet = point->water.wet;
        point->in_full = (point->near > 0) & (wet >= (ground->plain ? 1.0F : 0.0F));
        if (ground->level_water)
            point->in_full |=
                (wet > 0) & (wet < 1) & (outline_gain(frame, point->sum.sharpness) > 1);
        point->water.clouds = ground->level_water ? splat_float(1) : point->near;
        begin_layers(&point->sum, frame, point->tile, wet);
        in_full[full_count] = point;
        full_count += any(point->in_full);
    }
    for (int k = 0; k < full_count; k++) {
        ground_point *const point = in_full[k];
        point->albedo = rgb_of(sample_map(&ground->albedo, point->at));
        point->light = light_of(frame, sample_map(&ground->light, point->at));
        point->of = shares_of(frame, point->albedo, point->light.a);
    }
    add_fine_layers(in_full, full_count, frame);
    for (int k = 0; k < count; k++)
        finish_point(&points[k], frame);
}

/* Turns the lit colours into the ground's before the fog. Its first vector is number `first` of the
 * span. */
KERNEL_NOINLINE void add_detail(ground_pixels *restrict pixels, const talus_frame *restrict frame,
                                const span_input *restrict in, int first, int stride)
{
    const talus_ground_shading *const ground = &frame->ground;
    tile_point tiles[MAX_SPAN_VECTORS];
    ground_point points[MAX_SPAN_VECTORS];
    int vectors[MAX_SPAN_VECTORS], tile_of[MAX_SPAN_VECTORS], tile_count = 0, count = 0;
    for (int i = 0; i < pixels->count; i++) {
        const floats depth = pixels->depth[i];
        const floats sharpness = sharpness_at_lod(frame, pixels->lod[i]);
        const masks wet = (ints)(pixels->colour[i].green_alpha >> 16) < TALUS_DRY_ALPHA;
        const bool near_or_wet = any(ground->plain ? wet : wet | (depth < ground->near_depth));
        tile_point *const tile = &tiles[tile_count];
        tile->sharpness = sharpness;
        if (near_or_wet) {
            ground_point *const point = &points[count];
            point->colour = &pixels->colour[i];
            point->tile = tile;
            point->at = pixels->at[i];
            point->near = saturate(ground->near_depth / depth - 1);
            /* Fine layers bear a third of the slant, where the colours are filtered over half. */
            point->sum.sharpness = min_floats(1.5F * sharpness, 1 / (depth * frame->pixel_size));
            point->water.view = view_directions(in, pixels_of(first + i, stride));
            point->water.wet = water_share(pixels->colour[i]);
            tile_of[count++] = tile_count;
        }
        vectors[tile_count] = i;
        tile_count += near_or_wet | (!ground->plain & any(sharpness * ground->texel > 0.5F));
    }
    choose_projections(tiles, frame, pixels, vectors, tile_count);
    for (int k = 0; k < tile_count; k++)
        place_in_tile(&tiles[k], frame, pixels->depth[vectors[k]],
                      view_directions(in, pixels_of(first + vectors[k], stride)));
    if (!ground->plain) {
        floats shade[MAX_SPAN_VECTORS];
        add_coarse_layers(pixels->colour, shade, frame, tiles, vectors, tile_count);
        for (int k = 0; k < count; k++)
            points[k].shade = shade[tile_of[k]];
    }
    if (count > 0)
        shade_near_or_wet(points, count, frame);
}
