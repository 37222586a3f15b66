/* A picture as the albedo. */
#include "graphics/surface/bake.h"

#include "graphics/surface/paint.h"
#include "platform/parallel.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

/* Along one axis, sample s lies `s * scale + offset` pixels from the picture's edge. */
typedef struct placement {
    double scale, offset;
} placement;

/* `lead` is the distance from the picture's first edge to the terrain's, and `size` its width. */
static placement place(int pixels, double size, double lead, double cell)
{
    return (placement){cell / size * pixels, lead / size * pixels};
}

/* A picture with a pixel for each sample is a colour map, and belongs on the samples. */
static placement stretch(int pixels, int samples)
{
    return pixels == samples ? (placement){1, 0.5} : (placement){pixels / (samples - 1.0), 0};
}

static bool covers(placement at, int pixels, int samples)
{
    return at.offset >= -0.5 && (samples - 1) * at.scale + at.offset <= pixels + 0.5;
}

/* The mean of a block of pixels, over neutral ground. */
static talus_rgba flatten(const talus_image *picture, int column, int row, int side)
{
    const int east = talus_mini(column + side, picture->width);
    const int south = talus_mini(row + side, picture->height);
    uint64_t r = 0, g = 0, b = 0, cover = 0;
    for (int y = row; y < south; y++)
        for (int x = column; x < east; x++) {
            const talus_rgba pixel =
                picture->pixels[(size_t)y * (size_t)picture->width + (size_t)x];
            r += (uint64_t)pixel.r * pixel.a;
            g += (uint64_t)pixel.g * pixel.a;
            b += (uint64_t)pixel.b * pixel.a;
            cover += pixel.a;
        }
    const float each = 1 / (255 * (float)(east - column) * (float)(south - row));
    const talus_paint ground =
        talus_brighten(talus_hex(TALUS_NEUTRAL_GROUND), 1 - (float)cover * each);
    return talus_opaque((talus_paint){ground.r + (float)r * each / 255,
                                      ground.g + (float)g * each / 255,
                                      ground.b + (float)b * each / 255});
}

static void fill(talus_image albedo, const talus_image *picture, int shrink, int border,
                 talus_compute compute)
{
#pragma omp parallel for num_threads(talus_thread_count(compute))
    for (int j = 0; j < albedo.height; j++)
        for (int i = 0; i < albedo.width; i++) {
            const bool inside = i >= border && i < albedo.width - border && j >= border &&
                                j < albedo.height - border;
            albedo.pixels[(size_t)j * (size_t)albedo.width + (size_t)i] =
                inside ? flatten(picture, (i - border) * shrink, (j - border) * shrink, shrink)
                       : talus_opaque(talus_hex(TALUS_NEUTRAL_GROUND));
        }
}

bool talus_lay_drape(talus_surface *surface, const talus_drape *drape, talus_error *error)
{
    const talus_terrain *const terrain = surface->terrain;
    const talus_image *const picture = &drape->image;
    if (!picture->pixels || picture->width < 1 || picture->height < 1)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the picture to drape has no pixels");
    placement u = stretch(picture->width, terrain->width);
    placement v = stretch(picture->height, terrain->height);
    if (drape->west != 0 || drape->east != 0 || drape->south != 0 || drape->north != 0) {
        const talus_vec3 corner = talus_grid_to_world(terrain, (talus_vec3){0});
        u = place(picture->width, drape->east - drape->west, corner.x - drape->west,
                  terrain->cell_x);
        v = place(picture->height, drape->north - drape->south, drape->north - corner.y,
                  terrain->cell_y);
    }
    if (!(u.scale > 0 && v.scale > 0 && isfinite(u.scale + u.offset + v.scale + v.offset)))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "a picture's edges must be numbers, with west < east and south < north");

    /* Renderers clamp to the edge, so a neutral border colours all the ground outside. */
    const int border =
        !covers(u, picture->width, terrain->width) || !covers(v, picture->height, terrain->height);
    int shrink = 1;
    while ((talus_maxi(picture->width, picture->height) - 1) / shrink + 2 * border >=
           surface->max_side)
        shrink *= 2;
    talus_image albedo;
    if (!talus_image_allocate(&albedo, (picture->width - 1) / shrink + 1 + 2 * border,
                              (picture->height - 1) / shrink + 1 + 2 * border, error))
        return false;
    fill(albedo, picture, shrink, border, surface->compute);
    talus_image_release(&surface->albedo);
    surface->albedo = albedo;
    surface->scale_u = u.scale / shrink;
    surface->scale_v = v.scale / shrink;
    surface->offset_u = u.offset / shrink + border;
    surface->offset_v = v.offset / shrink + border;
    surface->draped = true;
    return true;
}
