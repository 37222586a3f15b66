#include "graphics/voxel/lit_colours.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "platform/simd.h"
#include "talus/shading.h"

enum { BATCH = 256 }; /* texels of a row that are made together */

/* Colour texel (i, j) lies on the image's pixel (i * scale_x + offset_x, j * scale_y + offset_y).
 */
typedef struct sampler {
    const talus_image *image;
    double scale_x, offset_x, scale_y, offset_y;
} sampler;

/* The shading model for one look, scaled to take the light map's bytes r, g and b:
 *
 *   colour = albedo * sqrt(sky * b + sun * r * g + unlit) */
typedef struct light_model {
    sampler albedo, light;
    float sky[3], sun[3], unlit;
    uint8_t min_visibility; /* of g and b: 255 without shadows, or else 0 */
    bool textured;
    talus_rgba plain;  /* the albedo if not textured */
    bool floods_drape; /* the albedo lacks the water */
    float water[3];
    bool level_water, blue_water; /* the light map, and the albedo, may show water */
} light_model;

/* The context of the loop over a region's rows. */
typedef struct fill_job {
    light_model model;
    talus_mipmap *colours;
    talus_region texels;
} fill_job;

static uint8_t bilinear(uint8_t nw, uint8_t ne, uint8_t sw, uint8_t se, float east, float south)
{
    return (uint8_t)(talus_mixf(talus_mixf(nw, ne, east), talus_mixf(sw, se, east), south) + 0.5F);
}

/* The image under `count` colour texels: its own pixels if they coincide, or else in `buffer`. */
static const talus_rgba *sample_batch(const sampler *from, int column, int row, int count,
                                      talus_rgba *buffer)
{
    const int width = from->image->width, height = from->image->height;
    const double y = talus_clamp(row * from->scale_y + from->offset_y, 0, height - 1);
    const talus_rgba *const north = from->image->pixels + (size_t)y * (size_t)width;
    const float down = (float)(y - (int)y);
    if (down == 0 && from->scale_x == 1 && from->offset_x == 0 && column + count <= width)
        return north + column;
    const talus_rgba *const south = down > 0 ? north + width : north;
    for (int i = 0; i < count; i++) {
        const double x = talus_clamp((column + i) * from->scale_x + from->offset_x, 0, width - 1);
        const int west = (int)x, east = talus_mini(west + 1, width - 1);
        const float across = (float)(x - west);
        const talus_rgba nw = north[west], ne = north[east], sw = south[west], se = south[east];
        buffer[i] = (talus_rgba){bilinear(nw.r, ne.r, sw.r, se.r, across, down),
                                 bilinear(nw.g, ne.g, sw.g, se.g, across, down),
                                 bilinear(nw.b, ne.b, sw.b, se.b, across, down),
                                 bilinear(nw.a, ne.a, sw.a, se.a, across, down)};
    }
    return buffer;
}

static TALUS_INLINE uint32_t lit_channel(const light_model *model, int channel, uint8_t albedo,
                                         float sky, float sun)
{
    const float light = sqrtf(model->sky[channel] * sky + model->sun[channel] * sun + model->unlit);
    return (uint32_t)(int)talus_minf((float)albedo * light + 0.5F, 255) << 8 * channel;
}

/* The shares are those of shares_of in kernel/ground.inc, from 0 to 255. */
static TALUS_INLINE uint32_t alpha_for(const light_model *model, talus_rgba albedo,
                                       talus_rgba light)
{
    const int level = model->level_water * (255 - 2 * light.a);
    const int blue = model->blue_water * (8 * (albedo.b - albedo.r) - 115);
    const int water = talus_clampi(talus_maxi(level, blue), 0, 255);
    const int rock = model->level_water ? talus_maxi(-level, 0) : light.a;
    const int white = talus_mini(albedo.r, 2 * albedo.b - albedo.r);
    const int snow = talus_clampi((5 * white >> 1) - 319, 0, 255);
    const int roughness = (102 * (255 - snow) + 154 * rock) >> 8;
    return (uint32_t)(water > 0 ? (255 - water) * TALUS_DRY_ALPHA >> 8
                                : TALUS_DRY_ALPHA + (roughness >> 3));
}

/* `flooded` may be `albedo`. */
static void add_water(talus_rgba *flooded, const talus_rgba *albedo, const talus_rgba *light,
                      int count, const float water[3])
{
    for (int i = 0; i < count; i++) {
        const float share = talus_maxf(1 - (float)light[i].a * (2.0F / 255), 0);
        flooded[i] = (talus_rgba){(uint8_t)talus_mixf(albedo[i].r, 255 * water[0], share),
                                  (uint8_t)talus_mixf(albedo[i].g, 255 * water[1], share),
                                  (uint8_t)talus_mixf(albedo[i].b, 255 * water[2], share), 255};
    }
}

static void light_batch(const light_model *restrict model, int column, int row, int count,
                        uint32_t *restrict colours)
{
    talus_rgba albedo_buffer[BATCH], light_buffer[BATCH];
    const talus_rgba *const light = sample_batch(&model->light, column, row, count, light_buffer);
    const talus_rgba *albedo = albedo_buffer;
    if (model->textured)
        albedo = sample_batch(&model->albedo, column, row, count, albedo_buffer);
    else
        for (int i = 0; i < count; i++)
            albedo_buffer[i] = model->plain;
    if (model->floods_drape) {
        add_water(albedo_buffer, albedo, light, count, model->water);
        albedo = albedo_buffer;
    }
    for (int i = 0; i < count; i++) {
        const float sky = (float)talus_maxi(light[i].b, model->min_visibility);
        const float sun = (float)(light[i].r * talus_maxi(light[i].g, model->min_visibility));
        colours[i] = lit_channel(model, 0, albedo[i].r, sky, sun) |
                     lit_channel(model, 1, albedo[i].g, sky, sun) |
                     lit_channel(model, 2, albedo[i].b, sky, sun) |
                     alpha_for(model, albedo[i], light[i]) << 24;
    }
}

static light_model light_model_for(const talus_lit_colours_source *source)
{
    const talus_surface *const surface = source->surface;
    const talus_lighting *const lighting = source->lighting;
    const talus_look look = source->look;
    const talus_shading_constants shading = talus_shading_under(surface, lighting->sun, look, 0);
    const double spacing_x = ldexp(1, source->spacing_log2.x);
    const double spacing_y = ldexp(1, source->spacing_log2.y);
    light_model model = {
        .albedo = {&surface->albedo, spacing_x * surface->scale_u, surface->offset_u - 0.5,
                   spacing_y * surface->scale_v, surface->offset_v - 0.5},
        .light = {&lighting->light, spacing_x / surface->step_x, 0, spacing_y / surface->step_y, 0},
        .unlit = look.no_lighting ? 1 : 0,
        .min_visibility = look.no_shadows ? 255 : 0,
        .textured = !look.no_texturing,
        .floods_drape = surface->water && surface->draped && !look.no_texturing,
        .level_water = surface->water,
        .blue_water = talus_surface_materials(surface).water && !talus_surface_is_plain(surface),
        .water = {shading.water_albedo[0], shading.water_albedo[1], shading.water_albedo[2]},
        .plain = {(uint8_t)lrintf(shading.untextured_albedo[0] * 255),
                  (uint8_t)lrintf(shading.untextured_albedo[1] * 255),
                  (uint8_t)lrintf(shading.untextured_albedo[2] * 255), 255},
    };
    for (int channel = 0; channel < 3 && !look.no_lighting; channel++) {
        model.sky[channel] = shading.sky_light[channel] / 255;
        model.sun[channel] = shading.sun_light[channel] / (255 * 255);
    }
    return model;
}

static void fill_rows(const void *context, talus_chunk rows)
{
    const fill_job *const job = context;
    const int end = job->texels.column + job->texels.width;
    for (int row = rows.begin; row < rows.end; row++) {
        uint32_t *const colours = (uint32_t *)job->colours->texels +
                                  (size_t)row * (size_t)talus_mip_stride(job->colours->width, 0);
        for (int column = job->texels.column; column < end; column += BATCH)
            light_batch(&job->model, column, row, talus_mini(BATCH, end - column),
                        colours + column);
    }
}

void talus_lit_colours_fill(talus_mipmap *colours, const talus_lit_colours_source *source,
                            talus_region texels, talus_compute compute)
{
    talus_parallel_for(compute, texels.row, texels.row + texels.height,
                       talus_rows_a_chunk(texels.width), fill_rows,
                       &(fill_job){light_model_for(source), colours, texels});
}
