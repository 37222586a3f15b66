/* The finest colours: the albedo times the light, as shading.h defines them. */
#include "graphics/voxel/voxels.h"

#include "graphics/surface/shading.h"
#include "math/scalar.h"
#include "platform/parallel.h"
#include "platform/simd.h"

enum { RUN = 256, TEXELS_WORTH_THREADS = 1 << 14 };

/* A picture, and where the colours lie on it: colour (i, j) is on pixel
 * (i * scale_x + offset_x, j * scale_y + offset_y). */
typedef struct source {
    const talus_image *image;
    double scale_x, offset_x, scale_y, offset_y;
} source;

/* shading.h's formula for a look, with the bytes of the maps for its inputs. */
typedef struct recipe {
    source albedo, light;
    float sky[3], sun[3], unlit; /* light = sqrt(sky * b + sun * r * g + unlit) */
    uint8_t least_in_sight;      /* 255 without shadows */
    bool textured;
    talus_rgba plain;
} recipe;

static uint8_t bilinear(uint8_t nw, uint8_t ne, uint8_t sw, uint8_t se, float east, float south)
{
    return (uint8_t)(talus_mixf(talus_mixf(nw, ne, east), talus_mixf(sw, se, east), south) + 0.5F);
}

/* The source's pixels under `count` colours: in place if they coincide, or else in `buffer`. */
static const talus_rgba *sample_run(const source *from, int column, int row, int count,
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

static TALUS_INLINE uint32_t lit_channel(const recipe *how, int channel, uint8_t albedo, float sky,
                                         float sun)
{
    const float light = sqrtf(how->sky[channel] * sky + how->sun[channel] * sun + how->unlit);
    return (uint32_t)(int)talus_minf((float)albedo * light + 0.5F, 255) << 8 * channel;
}

static void light_run(const recipe *restrict how, int column, int row, int count,
                      uint32_t *restrict colours)
{
    talus_rgba albedo_buffer[RUN], light_buffer[RUN];
    const talus_rgba *const light = sample_run(&how->light, column, row, count, light_buffer);
    const talus_rgba *albedo = albedo_buffer;
    if (how->textured)
        albedo = sample_run(&how->albedo, column, row, count, albedo_buffer);
    else
        for (int i = 0; i < count; i++)
            albedo_buffer[i] = how->plain;
    for (int i = 0; i < count; i++) {
        const float sky = (float)talus_maxi(light[i].b, how->least_in_sight);
        const float sun = (float)(light[i].r * talus_maxi(light[i].g, how->least_in_sight));
        colours[i] = lit_channel(how, 0, albedo[i].r, sky, sun) |
                     lit_channel(how, 1, albedo[i].g, sky, sun) |
                     lit_channel(how, 2, albedo[i].b, sky, sun) | (uint32_t)light[i].a << 24;
    }
}

static recipe recipe_for(const talus_voxels *voxels, const talus_daylight *daylight)
{
    const talus_surface *const surface = voxels->surface;
    const talus_look look = voxels->look;
    const talus_shading shading = talus_shading_for(surface->terrain, daylight->sun, look);
    const double apart_x = ldexp(1, voxels->scale_x), apart_y = ldexp(1, voxels->scale_y);
    recipe how = {
        .albedo = {&surface->albedo, apart_x * surface->scale_u, surface->offset_u - 0.5,
                   apart_y * surface->scale_v, surface->offset_v - 0.5},
        .light = {&daylight->light, apart_x / surface->step_x, 0, apart_y / surface->step_y, 0},
        .unlit = look.no_lighting ? 1 : 0,
        .least_in_sight = look.no_shadows ? 255 : 0,
        .textured = !look.no_texturing,
        .plain = {(uint8_t)lrintf(shading.plain[0] * 255), (uint8_t)lrintf(shading.plain[1] * 255),
                  (uint8_t)lrintf(shading.plain[2] * 255), 255},
    };
    for (int channel = 0; channel < 3 && !look.no_lighting; channel++) {
        how.sky[channel] = shading.sky_light[channel] / 255;
        how.sun[channel] = shading.sun_light[channel] / (255 * 255);
    }
    return how;
}

void talus_voxels_light(talus_voxels *voxels, const talus_daylight *daylight, talus_region texels)
{
    const recipe how = recipe_for(voxels, daylight);
    const int end = texels.column + texels.width;
#pragma omp parallel for num_threads(                                                              \
    talus_thread_count(voxels->compute)) if (texels.width * texels.height > TEXELS_WORTH_THREADS)
    for (int row = texels.row; row < texels.row + texels.height; row++) {
        uint32_t *const colours =
            (uint32_t *)voxels->colours.texels + (size_t)row * (size_t)voxels->colours.width;
        for (int column = texels.column; column < end; column += RUN)
            light_run(&how, column, row, talus_mini(RUN, end - column), colours + column);
    }
}
