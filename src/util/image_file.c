#include "util/image_file.h"

#include "util/error.h"
#include "util/memory.h"
#include "util/output.h"

#include <stdlib.h>

#define STB_IMAGE_WRITE_STATIC
/* The analyser would follow calls into stb and report on that. */
#ifdef __clang_analyzer__
unsigned char *stbi_write_png_to_mem(const unsigned char *, int, int, int, int, int *);
#else
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
#endif

uint8_t *talus_png_encode(const talus_image *image, size_t *size, talus_error *error)
{
    const size_t count = (size_t)image->width * (size_t)image->height;
    uint8_t *const rgb = talus_allocate(count, 3, error);
    if (!rgb)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        rgb[3 * i] = image->pixels[i].r;
        rgb[3 * i + 1] = image->pixels[i].g;
        rgb[3 * i + 2] = image->pixels[i].b;
    }
    int length = 0;
    uint8_t *const bytes = stbi_write_png_to_mem(rgb, 0, image->width, image->height, 3, &length);
    free(rgb);
    if (!bytes)
        talus_error_set(error, TALUS_ERROR_MEMORY, "out of memory while encoding a PNG");
    *size = (size_t)length;
    return bytes;
}

bool talus_png_write(const char *path, const talus_image *image, const talus_sources *sources,
                     talus_error *error)
{
    size_t size;
    uint8_t *const bytes = talus_png_encode(image, &size, error);
    talus_output output;
    const bool begun = bytes && talus_output_begin(&output, path, sources, error);
    if (begun)
        fwrite(bytes, 1, size, output.stream);
    free(bytes);
    return begun && talus_output_finish(&output, 1, error);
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
