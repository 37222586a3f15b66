#include "util/png_encoder.h"

#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

#define STB_IMAGE_WRITE_STATIC
/* The analyser would follow calls into stb and report on that. */
#ifdef __clang_analyzer__
unsigned char *stbi_write_png_to_mem(const unsigned char *, int, int, int, int, int *);
#else
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>
#endif

static bool compress(FILE *stream, const talus_png_rows *rows, const uint8_t *pixels,
                     talus_error *error)
{
    int size = 0;
    uint8_t *const bytes =
        stbi_write_png_to_mem(pixels, 0, rows->width, rows->height, (int)rows->format, &size);
    if (!bytes)
        return talus_fail(error, TALUS_ERROR_MEMORY, "out of memory while encoding a PNG");
    fwrite(bytes, 1, (size_t)size, stream);
    free(bytes);
    return true;
}

bool talus_png_encode(FILE *stream, const talus_png_rows *rows, talus_error *error)
{
    const size_t row_bytes = (size_t)rows->width * rows->format;
    uint8_t *const pixels = talus_allocate((size_t)rows->height, row_bytes, error);
    bool packed = pixels != NULL;
    for (int row = 0; packed && row < rows->height; row++)
        packed = rows->pack(rows->source, row, pixels + (size_t)row * row_bytes, error);
    const bool written = packed && compress(stream, rows, pixels, error);
    free(pixels);
    return written;
}
