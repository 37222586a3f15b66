/* An image as the albedo: placed over the terrain, composited over neutral grey, and reduced by a
 * box filter until it fits max_side. */
#include "graphics/surface/bake.h"

#include "graphics/surface/rgb.h"
#include "platform/parallel.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

/* Along one axis, sample s lies `s * scale + offset` pixels from the image's edge. */
typedef struct placement {
    double scale, offset;
} placement;

/* `size` is the image's length in the world, and `gap` the distance from its first edge to the
 * terrain's. */
static placement place_by_edges(int pixels, double size, double gap, double cell)
{
    return (placement){cell / size * pixels, gap / size * pixels};
}

/* An image with a pixel for each sample has its pixels' centres on the samples. Any other is
 * stretched from edge to edge. */
static placement place_on_terrain(int pixels, int samples)
{
    return pixels == samples ? (placement){1, 0.5} : (placement){pixels / (samples - 1.0), 0};
}

static bool covers(placement at, int pixels, int samples)
{
    return at.offset >= -0.5 && (samples - 1) * at.scale + at.offset <= pixels + 0.5;
}

/* The mean of a square of pixels, each composited over neutral grey. */
static talus_rgba box_filter(const talus_image *image, int column, int row, int side)
{
    const int east = talus_mini(column + side, image->width);
    const int south = talus_mini(row + side, image->height);
    uint64_t r = 0, g = 0, b = 0, alpha = 0;
    for (int y = row; y < south; y++)
        for (int x = column; x < east; x++) {
            const talus_rgba pixel = image->pixels[(size_t)y * (size_t)image->width + (size_t)x];
            r += (uint64_t)pixel.r * pixel.a;
            g += (uint64_t)pixel.g * pixel.a;
            b += (uint64_t)pixel.b * pixel.a;
            alpha += pixel.a;
        }
    const float weight = 1 / (255 * (float)(east - column) * (float)(south - row));
    const talus_rgb ground =
        talus_rgb_scale(talus_hex(TALUS_NEUTRAL_GROUND), 1 - (float)alpha * weight);
    return talus_opaque((talus_rgb){ground.r + (float)r * weight / 255,
                                    ground.g + (float)g * weight / 255,
                                    ground.b + (float)b * weight / 255});
}

typedef struct drape_bake {
    const talus_image *image;
    talus_image albedo;
    int reduction; /* pixels for each texel, each way */
    int border;    /* 1 for a ring of neutral texels round the image, or 0 */
} drape_bake;

static void bake_rows(const void *context, talus_chunk rows)
{
    const drape_bake *const bake = context;
    const talus_image albedo = bake->albedo;
    const int reduction = bake->reduction, border = bake->border;
    for (int j = rows.begin; j < rows.end; j++)
        for (int i = 0; i < albedo.width; i++) {
            const bool inside = i >= border && i < albedo.width - border && j >= border &&
                                j < albedo.height - border;
            albedo.pixels[(size_t)j * (size_t)albedo.width + (size_t)i] =
                inside ? box_filter(bake->image, (i - border) * reduction, (j - border) * reduction,
                                    reduction)
                       : talus_opaque(talus_hex(TALUS_NEUTRAL_GROUND));
        }
}

bool talus_bake_drape(talus_surface_map *map, const talus_surface *surface,
                      const talus_drape *drape, talus_error *error)
{
    const talus_terrain *const terrain = surface->terrain;
    const talus_image *const image = &drape->image;
    if (!image->pixels || image->width < 1 || image->height < 1)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the picture to drape has no pixels");
    placement u = place_on_terrain(image->width, terrain->width);
    placement v = place_on_terrain(image->height, terrain->height);
    if (drape->west != 0 || drape->east != 0 || drape->south != 0 || drape->north != 0) {
        const talus_vec3 corner = talus_grid_to_world(terrain, (talus_vec3){0});
        u = place_by_edges(image->width, drape->east - drape->west, corner.x - drape->west,
                           terrain->cell_x);
        v = place_by_edges(image->height, drape->north - drape->south, drape->north - corner.y,
                           terrain->cell_y);
    }
    if (!(u.scale > 0 && v.scale > 0 && isfinite(u.scale + u.offset + v.scale + v.offset)))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "a picture's edges must be numbers, with west < east and south < north");

    /* Renderers clamp to the edge, so a neutral border colours all the ground outside. */
    const int border =
        !covers(u, image->width, terrain->width) || !covers(v, image->height, terrain->height);
    int reduction = 1;
    while ((talus_maxi(image->width, image->height) - 1) / reduction + 2 * border >=
           surface->max_side)
        reduction *= 2;
    talus_image albedo;
    if (!talus_image_allocate(&albedo, (image->width - 1) / reduction + 1 + 2 * border,
                              (image->height - 1) / reduction + 1 + 2 * border, error))
        return false;
    talus_parallel_for(surface->compute, 0, albedo.height, talus_rows_a_chunk(albedo.width),
                       bake_rows, &(drape_bake){image, albedo, reduction, border});
    *map = (talus_surface_map){albedo, u.scale / reduction, u.offset / reduction + border,
                               v.scale / reduction, v.offset / reduction + border};
    return true;
}
