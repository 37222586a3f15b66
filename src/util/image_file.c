#include "util/image_file.h"

#include "util/error.h"
#include "util/output.h"
#include "util/png_encoder.h"

#include <string.h>

typedef struct image_source {
    const talus_image *image;
    const talus_png_desc *desc;
} image_source;

static bool pack_pixels(const void *source, int row, uint8_t *bytes, talus_error *error)
{
    const image_source *const from = source;
    const size_t width = (size_t)from->image->width;
    const talus_rgba *const pixels = from->image->pixels + (size_t)row * width;
    if (from->desc->alpha)
        memcpy(bytes, pixels, width * sizeof *pixels);
    else
        for (size_t i = 0; i < width; i++)
            memcpy(bytes + 3 * i, &pixels[i], 3);
    return talus_progress_report(from->desc->progress, (double)row / from->image->height, error);
}

bool talus_image_has_alpha(const talus_image *image)
{
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++)
        if (image->pixels[i].a < UINT8_MAX)
            return true;
    return false;
}

bool talus_png_put(FILE *stream, const talus_image *image, talus_png_desc desc, talus_error *error)
{
    const talus_png_rows rows = {.width = image->width,
                                 .height = image->height,
                                 .format = desc.alpha ? TALUS_PNG_RGBA : TALUS_PNG_RGB,
                                 .deflate_level = desc.deflate_level ? desc.deflate_level : 1,
                                 .pack = pack_pixels,
                                 .source = &(image_source){image, &desc}};
    return talus_png_encode(stream, &rows, error);
}

bool talus_png_write(const char *path, const talus_image *image, talus_png_desc desc,
                     const talus_sources *sources, talus_error *error)
{
    talus_output output;
    if (!talus_output_begin(&output, path, sources, error))
        return false;
    if (talus_png_put(output.stream, image, desc, error))
        return talus_output_finish(&output, 1, error);
    talus_output_abandon(&output, 1);
    return false;
}

bool talus_pfm_write(const char *path, const float *values, int width, int height,
                     const talus_sources *sources, talus_error *error)
{
    talus_output output;
    if (!talus_output_begin(&output, path, sources, error))
        return false;
    /* A negative scale says little-endian, and rows run upwards. */
    fprintf(output.stream, "Pf\n%d %d\n-1.0\n", width, height);
    for (size_t row = (size_t)height; row-- > 0;)
        fwrite(values + row * (size_t)width, sizeof *values, (size_t)width, output.stream);
    return talus_output_finish(&output, 1, error);
}
