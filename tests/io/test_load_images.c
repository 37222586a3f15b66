#include "io/fixtures.h"

#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#endif
#include <stb_image_write.h>

#ifndef _WIN32
#include <dlfcn.h>
#endif

enum {
    WIDTH = 11,
    HEIGHT = 6,
    PIXELS = WIDTH * HEIGHT,
    GREY = 0,
    RGB = 2,
    PALETTED = 3,
    GREY_AND_ALPHA = 4
};

/* The asymmetric heights times `scale`, high byte first, in each of so many channels. */
static uint8_t *samples(uint8_t *out, int channels, int bytes, int scale)
{
    uint8_t *at = out;
    for (int i = 0; i < PIXELS * channels; i++)
        for (int byte = bytes - 1; byte >= 0; byte--)
            *at++ = (uint8_t)(scale * asymmetric(i / channels % WIDTH, i / channels / WIDTH) >>
                              8 * byte);
    return out;
}

static png_desc png_of(const uint8_t *rows, int colour_type, int channels, int bytes)
{
    return (png_desc){WIDTH,     HEIGHT,
                      8 * bytes, colour_type,
                      rows,      .row_size = (size_t)WIDTH * (size_t)channels * (size_t)bytes};
}

static talus_rgba colour_of(int index)
{
    return (talus_rgba){(uint8_t)(255 - index), (uint8_t)(index * 7), 40, 255};
}

static void fill_palette(uint8_t *palette)
{
    for (size_t i = 0; i < 256; i++) {
        const talus_rgba colour = colour_of((int)i);
        memcpy(palette + 3 * i, &colour, 3);
    }
}

static void assert_coloured_by_index(const talus_terrain *terrain)
{
    require(terrain->colours.pixels, "no colours");
    for (size_t i = 0; i < talus_sample_count(terrain); i++) {
        const talus_rgba colour = colour_of((int)terrain->heights[i]);
        assert_memory_equal(&terrain->colours.pixels[i], &colour, sizeof colour);
    }
}

static void png_keeps_every_bit(void **state)
{
    (void)state;
    uint8_t rows[PIXELS * 6];
    for (int bytes = 1; bytes <= 2; bytes++)
        for (int channels = 1; channels <= 3; channels += 2) {
            const int scale = bytes == 1 ? 1 : 401;
            write_png("a.png", png_of(samples(rows, channels, bytes, scale),
                                      channels == 1 ? GREY : RGB, channels, bytes));
            assert_asymmetric(load(OPTIONS("a.png"), NULL), WIDTH, HEIGHT, scale, 0);
            assert_cuts_are_noticed(OPTIONS("a.png"), 1, false);
        }
    assert_refused(OPTIONS("a.png", .bits = 16), TALUS_ERROR_ARGUMENT, "bits= is only for RAW");
    assert_refused(OPTIONS("a.png", 11), TALUS_ERROR_ARGUMENT, "a size is only for RAW");
    assert_refused(OPTIONS("a.png", .encoding = TALUS_ENCODING_TERRARIUM), TALUS_ERROR_ARGUMENT,
                   "8 bits");
}

static void png_stretches_small_greys_and_voids_its_transparent_colour(void **state)
{
    (void)state;
    write_png("a.png", (png_desc){2, 2, 4, GREY, (uint8_t[]){0x1f, 0x73}, 1,
                                  .alphas = (uint8_t[]){0, 3}, .alphas_size = 2});
    talus_terrain *terrain = load(OPTIONS("a.png"), NULL);
    assert_memory_equal(terrain->heights, ((float[]){17, 255, 119}), 3 * sizeof(float));
    assert_int_equal(terrain->void_count, 1);
    talus_terrain_destroy(terrain);
    uint8_t rows[PIXELS * 4];
    samples(rows, 2, 2, 401);
    rows[3] = 1; /* the first height is 0, which as an alpha would make a void */
    write_png("a.png", png_of(rows, GREY_AND_ALPHA, 2, 2));
    assert_asymmetric(load(OPTIONS("a.png"), NULL), WIDTH, HEIGHT, 401, 0);
}

static void a_wrong_png_checksum_is_noticed(void **state)
{
    (void)state;
#ifdef TALUS_HAS_LIBPNG
    uint8_t rows[PIXELS];
    write_png("a.png", png_of(samples(rows, 1, 1, 1), GREY, 1, 1));
    FILE *const stream = fopen("a.png", "r+b");
    require(stream, "cannot write");
    fseek(stream, -21, SEEK_END); /* the last sample */
    fputc(150, stream);
    fclose(stream);
    messages said;
    talus_terrain_destroy(load(OPTIONS("a.png"), &said));
    assert_says(said.warnings, "checksum");
#else
    skip();
#endif
}

static void other_images_load_and_cuts_are_refused(void **state)
{
    (void)state;
    uint8_t rows[PIXELS * 3];
    samples(rows, 3, 1, 1);
    assert_true(stbi_write_bmp("a.bmp", WIDTH, HEIGHT, 3, rows));
    assert_true(stbi_write_tga("packed.tga", WIDTH, HEIGHT, 3, rows));
    stbi_write_tga_with_rle = 0;
    assert_true(stbi_write_tga("plain.tga", WIDTH, HEIGHT, 3, rows));
    assert_true(stbi_write_jpg("a.jpg", WIDTH, HEIGHT, 3, rows, 100));
    const char *const paths[] = {"a.bmp", "packed.tga", "plain.tga"};
    for (size_t i = 0; i < TALUS_COUNT(paths); i++) {
        assert_asymmetric(load(OPTIONS(paths[i]), NULL), WIDTH, HEIGHT, 1, 0);
        assert_cuts_are_noticed(OPTIONS(paths[i]), 1, false);
    }
    talus_terrain *const lossy = load(OPTIONS("a.jpg"), NULL);
    assert_near(talus_sample(lossy, 10, 0), asymmetric(10, 0), 2);
    talus_terrain_destroy(lossy);
    assert_cuts_are_noticed(OPTIONS("a.jpg"), 1, false);
}

static void a_jpeg_that_would_mislead_the_decoder_is_refused(void **state)
{
    (void)state;
    uint8_t overfull[600] = {0xff, 0xd8, 0xff, 0xc4, 2, 17, 0, [21] = 255, 255};
    write_file("a.jpg", overfull, sizeof overfull);
    assert_refused(OPTIONS("a.jpg"), TALUS_ERROR_FORMAT, "damaged JPEG");
    const uint8_t scanless[] = {0xff, 0xd8, 0xff, 0xc0, 0,    11, 8,    0,   8,
                                0,    8,    1,    1,    0x11, 0,  0xff, 0xd9};
    write_file("a.jpg", scanless, sizeof scanless);
    assert_refused(OPTIONS("a.jpg"), TALUS_ERROR_FORMAT, "damaged JPEG");
}

static void pgm_loads_in_every_form(void **state)
{
    (void)state;
    for (int form = 0; form < 4; form++) {
        const int bytes = 1 + form % 2, scale = bytes == 1 ? 1 : 401;
        uint8_t rows[PIXELS * 2];
        FILE *const stream = fopen("a.pgm", "wb");
        require(stream, "cannot write");
        fprintf(stream, "P%d\n# a comment\n%d %d\n%d\n", form < 2 ? 5 : 2, WIDTH, HEIGHT,
                160 * scale);
        if (form < 2)
            fwrite(samples(rows, 1, bytes, scale), PIXELS, (size_t)bytes, stream);
        for (int i = 0; form >= 2 && i < PIXELS; i++)
            fprintf(stream, "%d\n", scale * asymmetric(i % WIDTH, i / WIDTH));
        fclose(stream);
        assert_asymmetric(load(OPTIONS("a.pgm"), NULL), WIDTH, HEIGHT, scale, 0);
        assert_cuts_are_noticed(OPTIONS("a.pgm"), 1, form >= 2);
    }
}

static void a_paletted_png_gives_heights_and_colours(void **state)
{
    (void)state;
    uint8_t rows[PIXELS], palette[768];
    fill_palette(palette);
    png_desc desc = png_of(samples(rows, 1, 1, 1), PALETTED, 1, 1);
    desc.palette = palette;
    desc.palette_size = sizeof palette;
    write_png("a.png", desc);
    talus_terrain *terrain = load(OPTIONS("a.png"), NULL);
    assert_coloured_by_index(terrain);
    assert_asymmetric(terrain, WIDTH, HEIGHT, 1, 0);
    assert_cuts_are_noticed(OPTIONS("a.png"), 1, false);

    write_png("a.png", (png_desc){2, 2, 4, PALETTED, (uint8_t[]){0x1f, 0x70}, 1, palette,
                                  .palette_size = 48});
    terrain = load(OPTIONS("a.png"), NULL);
    assert_memory_equal(terrain->heights, ((float[]){1, 15, 7, 0}), 4 * sizeof(float));
    assert_coloured_by_index(terrain);
    talus_terrain_destroy(terrain);

    for (size_t i = 0; i < sizeof palette; i++)
        palette[i] = (uint8_t)(255 - i / 3);
    write_png("grey.png", desc);
    terrain = load(OPTIONS("grey.png"), NULL);
    assert_null(terrain->colours.pixels);
    assert_asymmetric(terrain, WIDTH, HEIGHT, -1, 255);
}

static void pcx_has_runs_and_padded_rows(void **state)
{
    (void)state;
    enum { RAISED = 100, PADDING = 3 };
    uint8_t file[2048] = {
        10, 5, 1, 8, [4] = 2, [8] = WIDTH + 1, [10] = HEIGHT - 1, [65] = 1, WIDTH + PADDING};
    size_t size = 128;
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            if (asymmetric(column, row) + RAISED >= 0xc0)
                file[size++] = 0xc1;
            file[size++] = (uint8_t)(asymmetric(column, row) + RAISED);
        }
        file[size++] = 0xc0 + PADDING;
        file[size++] = 12; /* what marks the palette, too */
    }
    file[size++] = 12;
    fill_palette(file + size);
    write_file("a.pcx", file, size + 768);
    talus_terrain *const terrain = load(OPTIONS("a.pcx"), NULL);
    assert_coloured_by_index(terrain);
    assert_asymmetric(terrain, WIDTH, HEIGHT, 1, RAISED);
    assert_cuts_are_noticed(OPTIONS("a.pcx"), 1, false);
}

static void encoded_tiles_are_decoded_and_hinted_at(void **state)
{
    (void)state;
    const struct {
        talus_encoding encoding;
        int zero, step;
        double scale;
        const char *hint;
    } tiles[] = {{TALUS_ENCODING_TERRAIN_RGB, 100000 - 500, 73, 7.3, "encoding=terrain-rgb"},
                 {TALUS_ENCODING_TERRARIUM, (32768 - 50) * 256, 1984, 7.75, "encoding=terrarium"}};
    uint8_t rows[PIXELS * 3];
    messages said;
    for (size_t k = 0; k < TALUS_COUNT(tiles); k++) {
        for (int i = 0; i < PIXELS * 3; i++) {
            const int code =
                tiles[k].zero + tiles[k].step * asymmetric(i / 3 % WIDTH, i / 3 / WIDTH);
            rows[i] = (uint8_t)(code >> 8 * (2 - i % 3));
        }
        write_png("a.png", png_of(rows, RGB, 3, 1));
        assert_asymmetric(load(OPTIONS("a.png", .encoding = tiles[k].encoding), NULL), WIDTH,
                          HEIGHT, tiles[k].scale, -50);
        talus_terrain_destroy(load(OPTIONS("a.png"), &said));
        assert_says(said.warnings, tiles[k].hint);
        talus_terrain_destroy(load(OPTIONS("a.png", .encoding = TALUS_ENCODING_GREY), NULL));
    }
    /* A dull photograph has the reds of a Terrarium tile, but they change like its other colours.
     */
    for (int i = 0; i < PIXELS * 3; i++)
        rows[i] = (uint8_t)(100 + i % 3 * 9 + i / 3 * 37 % 50);
    write_png("a.png", png_of(rows, RGB, 3, 1));
    talus_terrain_destroy(load(OPTIONS("a.png"), NULL));
}

static void transparent_pixels_are_voids(void **state)
{
    (void)state;
    const uint8_t some[] = {10, 255, 0, 0, 30, 1, 40, 255}, all[] = {10, 0, 0, 0, 30, 0, 40, 0};
    for (size_t voids = 0; voids <= 1; voids++) {
        write_png("a.png", (png_desc){2, 2, 8, 4, voids ? some : all, .row_size = 4});
        talus_terrain *const terrain = load(OPTIONS("a.png"), NULL);
        assert_int_equal(terrain->void_count, voids);
        assert_near(terrain->min, voids ? 10 : 0, 0);
        talus_terrain_destroy(terrain);
    }
}

static void images_load_as_images(void **state)
{
    (void)state;
    write_png("dot.png", (png_desc){1, 1, 8, PALETTED, (uint8_t[]){1}, 1,
                                    (uint8_t[]){0, 0, 0, 1, 2, 3}, (uint8_t[]){0, 4}, 6, 2});
    write_text("deep.ppm", "P3 1 1 1000 1000 0 200\n");
    talus_drape drape;
    talus_error error;
    require(talus_drape_load(&drape, "dot.png", NULL, &error), "%s", error.message);
    assert_memory_equal(drape.image.pixels, "\1\2\3\4", 4);
    assert_near(drape.east - drape.west, 0, 0);
    talus_image_release(&drape.image);
    require(talus_image_load(&drape.image, "deep.ppm", &error), "%s", error.message);
    assert_memory_equal(drape.image.pixels, "\xff\0\x33\xff", 4);
    talus_image_release(&drape.image);
    assert_refused(OPTIONS("dot.png"), TALUS_ERROR_ARGUMENT, "2x2");
    write_text("a.txt", "1 2 3\n");
    assert_false(talus_image_load(&drape.image, "a.txt", &error));
    assert_says(error.message, "a.txt: is not a picture");
}

static void a_large_image_can_be_cancelled(void **state)
{
    (void)state;
    static const uint8_t rows[1 << 20];
    write_png("large.png", (png_desc){1024, 1024, 8, GREY, rows, .row_size = 1024});
    assert_cancellable(OPTIONS("large.png"), 6);
}

static void only_a_raster_needs_gdal(void **state)
{
    (void)state;
    write_text("a.tif", "II*");
#ifndef _WIN32
    assert_true(!GDAL_SONAME[0] || !dlopen(GDAL_SONAME, RTLD_LAZY | RTLD_NOLOAD));
#endif
    if (!GDAL_SONAME[0])
        assert_refused(OPTIONS("a.tif"), TALUS_ERROR_UNSUPPORTED, "needs GDAL");
}

static void huge_claims_are_refused_at_once(void **state)
{
    (void)state;
    write_png("a.png", (png_desc){.width = 70000, .height = 2, .depth = 8});
    assert_refused(OPTIONS("a.png"), TALUS_ERROR_LIMIT, "65535");
    write_png("a.png", (png_desc){.width = 5000, .height = 5000, .depth = 8});
    assert_refused(OPTIONS("a.png"), TALUS_ERROR_FORMAT, "a.png: is ");
    write_text("a.pgm", "P5 40000 40000 255\n");
    assert_refused(OPTIONS("a.pgm"), TALUS_ERROR_LIMIT, "1073741824");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_keeps_every_bit),
        cmocka_unit_test(png_stretches_small_greys_and_voids_its_transparent_colour),
        cmocka_unit_test(a_wrong_png_checksum_is_noticed),
        cmocka_unit_test(other_images_load_and_cuts_are_refused),
        cmocka_unit_test(a_jpeg_that_would_mislead_the_decoder_is_refused),
        cmocka_unit_test(pgm_loads_in_every_form),
        cmocka_unit_test(a_paletted_png_gives_heights_and_colours),
        cmocka_unit_test(pcx_has_runs_and_padded_rows),
        cmocka_unit_test(encoded_tiles_are_decoded_and_hinted_at),
        cmocka_unit_test(transparent_pixels_are_voids),
        cmocka_unit_test(images_load_as_images),
        cmocka_unit_test(a_large_image_can_be_cancelled),
        cmocka_unit_test(huge_claims_are_refused_at_once),
        cmocka_unit_test(only_a_raster_needs_gdal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
