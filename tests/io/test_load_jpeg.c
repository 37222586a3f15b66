#include "io/fixtures.h"

#ifdef TALUS_HAS_LIBJPEG
#include "util/file.h"

#include <jpeglib.h>

enum { WIDTH = 11, HEIGHT = 6, TALL = 600 };

typedef struct jpeg_desc {
    bool cmyk, progressive, arithmetic, tall;
    uint8_t orientation;
} jpeg_desc;

static void write_jpeg(const char *path, jpeg_desc desc)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&encoder);
    FILE *const stream = fopen(path, "wb");
    require(stream, "cannot write");
    jpeg_stdio_dest(&encoder, stream);
    encoder.image_width = WIDTH;
    encoder.image_height = desc.tall ? TALL : HEIGHT;
    const int channels = encoder.input_components = desc.cmyk ? 4 : 1;
    encoder.in_color_space = desc.cmyk ? JCS_CMYK : JCS_GRAYSCALE;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, 100, TRUE);
    encoder.arith_code = desc.arithmetic;
    if (desc.progressive)
        jpeg_simple_progression(&encoder);
    jpeg_start_compress(&encoder, TRUE);
    const uint8_t exif[32] = {'E', 'x', 'i', 'f', 0,    0, 'M', 'M', 0, 42, 0, 0, 0,
                              8,   0,   1,   1,   0x12, 0, 3,   0,   0, 0,  1, 0, desc.orientation};
    if (desc.orientation)
        jpeg_write_marker(&encoder, JPEG_APP0 + 1, exif, sizeof exif);
    for (int row = 0; row < (int)encoder.image_height; row++) {
        uint8_t samples[4 * WIDTH];
        for (int i = 0; i < channels * WIDTH; i++)
            samples[i] =
                (uint8_t)(i % channels == channels - 1 ? asymmetric(i / channels, row % HEIGHT)
                                                       : 255);
        jpeg_write_scanlines(&encoder, (JSAMPROW[]){samples}, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    fclose(stream);
}

static void every_coding_loads(void **state)
{
    (void)state;
    for (int form = 0; form < 8; form++) {
        char path[32];
        snprintf(path, sizeof path, "%d.jpg", form);
        write_jpeg(path, (jpeg_desc){form & 1, form & 2, .arithmetic = form & 4});
        talus_terrain *const terrain = load(OPTIONS(path), NULL);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_near(terrain->heights[i], asymmetric(i % WIDTH, i / WIDTH), 2);
        talus_terrain_destroy(terrain);
        assert_cuts_are_noticed(OPTIONS(path), 3, false);
        write_jpeg("tall.jpg", (jpeg_desc){form & 1, form & 2, form & 4, .tall = true});
        assert_cancellable(OPTIONS("tall.jpg"), TALL / 64);
    }
}

static void exif_turns_it_upright(void **state)
{
    (void)state;
    /* For each orientation, whether the stored top right corner is shown right, and at the bottom.
     */
    const bool corners[8][2] = {{1, 0}, {0, 0}, {0, 1}, {1, 1}, {0, 1}, {1, 1}, {1, 0}, {0, 0}};
    for (uint8_t orientation = 1; orientation <= 8; orientation++) {
        write_jpeg("turned.jpg", (jpeg_desc){.orientation = orientation});
        talus_terrain *const terrain = load(OPTIONS("turned.jpg"), NULL);
        const bool *const corner = corners[orientation - 1];
        assert_int_equal(terrain->width, orientation < 5 ? WIDTH : HEIGHT);
        assert_near(talus_sample(terrain, corner[0] ? terrain->width - 1 : 0,
                                 corner[1] ? terrain->height - 1 : 0),
                    asymmetric(WIDTH - 1, 0), 2);
        talus_terrain_destroy(terrain);
    }
}

static void lost_pixels_are_not_made_up(void **state)
{
    (void)state;
    write_jpeg("a.jpg", (jpeg_desc){.tall = true});
    size_t size;
    char *const bytes = talus_file_read("a.jpg", 1 << 20, &size, NULL);
    require(bytes, "cannot read");
    memmove(bytes + size / 2, bytes + size - 2, 2);
    write_file("a.jpg", bytes, size / 2 + 2);
    free(bytes);
    assert_refused(OPTIONS("a.jpg"), TALUS_ERROR_FORMAT, "damaged JPEG");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_coding_loads),
        cmocka_unit_test(exif_turns_it_upright),
        cmocka_unit_test(lost_pixels_are_not_made_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
int main(void)
{
    return skipped("this build has no libjpeg");
}
#endif
