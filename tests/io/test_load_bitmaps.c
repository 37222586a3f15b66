/* BMP, PSD, TGA and PFM, in the forms that the test puts together byte by byte. */
#include "io/fixtures.h"

enum { WIDTH = 11, HEIGHT = 6, PIXELS = WIDTH * HEIGHT };

typedef struct bytes {
    uint8_t data[8192];
    size_t size;
    bool big_endian;
} bytes;

static void put(bytes *file, uint64_t number, int size)
{
    for (int i = 0; i < size; i++) {
        const int place = file->big_endian ? size - 1 - i : i;
        file->data[file->size++] = (uint8_t)(place < 8 ? number >> 8 * place : 0);
    }
}

static void put_text(bytes *file, const char *text)
{
    while (*text)
        put(file, (uint8_t)*text++, 1);
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void assert_loads(const char *path, const bytes *file, double scale)
{
    write_file(path, file->data, file->size);
    assert_asymmetric(load(OPTIONS(path), NULL), WIDTH, HEIGHT, scale, 0);
    assert_cuts_are_noticed(OPTIONS(path), 7, false);
}

/* The headers, `masks` if any, and for up to 8 bits a palette from white down to black. */
static bytes begin_bmp(int header_size, int height, int bits, int compression,
                       const uint32_t *masks)
{
    const int entry_size = header_size == 12 ? 3 : 4, colours = bits <= 8 ? 1 << bits : 0, gap = 6;
    const int headers = 14 + (masks && header_size == 40 ? 52 : header_size);
    bytes file = {0};
    put_text(&file, "BM");
    put(&file, 0, 8);
    const int pixels_at = headers + colours * entry_size + gap;
    put(&file, (uint32_t)pixels_at, 4);
    put(&file, (uint32_t)header_size, 4);
    put(&file, WIDTH, header_size == 12 ? 2 : 4);
    put(&file, (uint32_t)height, header_size == 12 ? 2 : 4);
    put(&file, 1, 2);
    put(&file, (uint32_t)bits, 2);
    put(&file, (uint32_t)compression, 24);
    for (int i = 0; masks && i < 3; i++)
        put(&file, masks[i], 4);
    file.size = (size_t)headers;
    for (int i = 0; i < colours; i++)
        put(&file, (uint64_t)(255 - i) * 0x10101, entry_size);
    put(&file, 0, gap);
    return file;
}

static void bmp_loads_with_every_header(void **state)
{
    (void)state;
    const int sizes[] = {12, 16, 40, 52, 56, 64, 108, 124};
    for (size_t i = 0; i < TALUS_COUNT(sizes); i++)
        for (int bits = 8; bits <= 24; bits += 16) {
            const bool top_down = sizes[i] == 108;
            bytes file = begin_bmp(sizes[i], top_down ? -HEIGHT : HEIGHT, bits, 0, NULL);
            for (int row = 0; row < HEIGHT; row++) {
                for (int column = 0; column < WIDTH; column++) {
                    const int value = asymmetric(column, top_down ? row : HEIGHT - 1 - row);
                    put(&file, (uint32_t)(bits == 8 ? 255 - value : value * 0x10101), bits / 8);
                }
                put(&file, 0, -WIDTH * bits / 8 & 3);
            }
            assert_loads("plain.bmp", &file, 1);
            write_file("misnamed.png", file.data, file.size);
            assert_asymmetric(load(OPTIONS("misnamed.png"), NULL), WIDTH, HEIGHT, 1, 0);
        }
}

static void bmp_keeps_ten_bits_a_channel(void **state)
{
    (void)state;
    for (int size = 40; size <= 56; size += 16) {
        bytes file = begin_bmp(size, -HEIGHT, 32, 3, (uint32_t[]){0x3ff00000, 0xffc00, 0x3ff});
        for (int i = 0; i < PIXELS; i++)
            put(&file, (uint64_t)asymmetric(i % WIDTH, i / WIDTH) * 5 * 0x100401, 4);
        assert_loads("fields.bmp", &file, 5);
    }
}

static void a_bmps_padding_is_not_alpha(void **state)
{
    (void)state;
    bytes file = begin_bmp(40, 1, 32, 0, NULL);
    for (int i = 0; i < WIDTH; i++)
        put(&file, 0x010203, 4);
    write_file("padded.bmp", file.data, file.size);
    talus_image image;
    assert_true(talus_image_load(&image, "padded.bmp", NULL));
    assert_memory_equal(image.pixels, "\1\2\3\xff", 4);
    talus_image_release(&image);
}

static void bmp_runs_of_bytes_load(void **state)
{
    (void)state;
    enum { LITERALS = 7 };
    bytes file = begin_bmp(40, HEIGHT, 8, 1, NULL);
    for (int row = HEIGHT - 1; row >= 0; row--) {
        put(&file, LITERALS << 8, 2);
        for (int column = 0; column < WIDTH; column++) {
            if (column == LITERALS)
                put(&file, 0, 1);
            if (column >= LITERALS)
                put(&file, 1, 1);
            put(&file, (uint32_t)(255 - asymmetric(column, row)), 1);
        }
        put(&file, row > 0 ? 0 : 1 << 8, 2);
    }
    assert_loads("runs8.bmp", &file, 1);
}

static void bmp_runs_of_nibbles_load_and_skipped_pixels_are_voids(void **state)
{
    (void)state;
    const uint8_t runs[] = {6, 0x12, 0, 5, 0x34, 0x56, 0x70, 0, 0, 0, 0, 2, 2, 0, 9, 0x88, 0, 1};
    const int indices[] = {1, 2, 1, 2, 1, 2, 3, 4, 5, 6, 7};
    bytes file = begin_bmp(40, 2, 4, 2, NULL);
    for (size_t i = 0; i < sizeof runs; i++)
        put(&file, runs[i], 1);
    write_file("runs4.bmp", file.data, file.size);
    talus_terrain *const terrain = load(OPTIONS("runs4.bmp"), NULL);
    for (int column = 0; column < WIDTH; column++)
        assert_near(talus_sample(terrain, column, 1), 255 - indices[column], 0);
    assert_near(talus_sample(terrain, 2, 0), 255 - 8, 0);
    assert_int_equal(terrain->void_count, 2);
    talus_terrain_destroy(terrain);
    file = begin_bmp(40, 2, 24, 5, NULL);
    write_file("png.bmp", file.data, file.size);
    assert_refused(OPTIONS("png.bmp"), TALUS_ERROR_UNSUPPORTED, "save it as PNG");
}

typedef struct psd_desc {
    int version, mode, colours, depth;
    bool runs, extra_plane, transparent, blank;
} psd_desc;

/* An extra plane is 0 in the first pixel, and full elsewhere. */
static void put_psd_planes(bytes *file, psd_desc desc)
{
    const int planes = desc.colours + desc.extra_plane, size = desc.depth / 8;
    put(file, desc.runs, 2);
    for (int i = 0; desc.runs && i < planes * HEIGHT; i++)
        put(file, (uint32_t)(WIDTH * (size + 1)), 2 * desc.version);
    for (int i = 0; i < planes * PIXELS; i++) {
        const int value = asymmetric(i % WIDTH, i % PIXELS / WIDTH);
        const bool extra = i / PIXELS == desc.colours;
        if (desc.runs && extra && size == 2) {
            put(file, i % PIXELS ? 0xffff : 0xff00, 2); /* a byte, twice */
            continue;
        }
        if (desc.runs)
            put(file, (uint32_t)size - 1, 1);
        const uint32_t sample =
            size == 4 ? bits_of((float)value / 8) : (uint32_t)(size == 2 ? 401 * value : value);
        put(file, extra ? (i % PIXELS ? UINT32_MAX : 0) : sample, size);
    }
}

static bytes psd_of(psd_desc desc)
{
    bytes file = {.big_endian = true};
    put_text(&file, "8BPS");
    put(&file, (uint32_t)desc.version, 2);
    put(&file, (uint32_t)(desc.colours + desc.extra_plane), 8);
    put(&file, HEIGHT, 4);
    put(&file, WIDTH, 4);
    put(&file, (uint32_t)desc.depth, 2);
    put(&file, (uint32_t)desc.mode, 2);
    put(&file, 0, 4);
    put(&file, 18, 4);
    put_text(&file, "8BIM");
    put(&file, 1057, 2);
    put(&file, 5, 6);
    put(&file, 1, 4);
    put(&file, desc.blank ? 0 : 0x100, 2);
    const int length_size = 4 * desc.version;
    const bool deep = desc.depth > 8;
    put(&file, (uint32_t)(deep ? 2 * length_size + 14 : length_size + 2), length_size);
    if (deep) {
        put(&file, 0, length_size + 4);
        put_text(&file, desc.depth == 16 ? "8BIMLr16" : "8BIMLr32");
    }
    put(&file, 2, length_size);
    put(&file, desc.transparent ? UINT16_MAX : 1, 2);
    put_psd_planes(&file, desc);
    return file;
}

static void psd_keeps_every_bit(void **state)
{
    (void)state;
    for (int form = 0; form < 24; form++) {
        const bool rgb = form & 1;
        const int depth = 8 << form / 8;
        const bytes file =
            psd_of((psd_desc){form & 2 ? 2 : 1, rgb ? 3 : 1, rgb ? 3 : 1, depth, .runs = form & 4});
        char path[32];
        snprintf(path, sizeof path, "%d.psd", form);
        assert_loads(path, &file, depth == 8 ? 1 : depth == 16 ? 401 : 0.125);
    }
}

static void only_a_psds_transparency_makes_voids(void **state)
{
    (void)state;
    for (int form = 0; form < 4; form++) {
        const bool transparent = form & 1;
        const bytes file =
            psd_of((psd_desc){1, 1, 1, form & 2 ? 16 : 8, true, true, .transparent = transparent});
        write_file("alpha.psd", file.data, file.size);
        talus_terrain *const terrain = load(OPTIONS("alpha.psd"), NULL);
        assert_int_equal(terrain->void_count, transparent);
        talus_terrain_destroy(terrain);
    }
}

static void a_psd_without_heights_says_what_to_save(void **state)
{
    (void)state;
    bytes file = psd_of((psd_desc){1, 4, 4, .depth = 8});
    write_file("a.psd", file.data, file.size);
    assert_refused(OPTIONS("a.psd"), TALUS_ERROR_UNSUPPORTED, "CMYK mode: save it as Grayscale");
    file = psd_of((psd_desc){1, 3, 3, 8, .blank = true});
    write_file("a.psd", file.data, file.size);
    assert_refused(OPTIONS("a.psd"), TALUS_ERROR_UNSUPPORTED, "Maximize Compatibility");
}

static void tga_loads_from_any_corner_and_with_16_bits(void **state)
{
    (void)state;
    for (uint32_t corner = 0; corner < 4; corner++) {
        bytes file = {{0, 0, 3}, .size = 12};
        put(&file, WIDTH, 2);
        put(&file, HEIGHT, 2);
        put(&file, 16 | corner << 12, 2);
        for (int i = 0; i < PIXELS; i++)
            put(&file,
                401 * (uint64_t)asymmetric(corner & 1 ? WIDTH - 1 - i % WIDTH : i % WIDTH,
                                           corner & 2 ? i / WIDTH : HEIGHT - 1 - i / WIDTH),
                2);
        assert_loads("deep.tga", &file, 401);
    }
}

static void pfm_loads_in_both_byte_orders(void **state)
{
    (void)state;
    for (int form = 0; form < 4; form++) {
        const int channels = form & 1 ? 3 : 1;
        bytes file = {.big_endian = form & 2};
        put_text(&file, channels == 3 ? "PF\n11 6\n" : "Pf\n11 6\n");
        put_text(&file, file.big_endian ? "1.0\n" : "-1.000000\n");
        for (int i = 0; i < PIXELS * channels; i++) {
            const int value = asymmetric(i / channels % WIDTH, HEIGHT - 1 - i / channels / WIDTH);
            put(&file, bits_of(i % channels ? 7 : (float)value / 8), 4);
        }
        assert_loads("a.pfm", &file, 0.125);
        write_file("nameless", file.data, file.size);
        assert_asymmetric(load(OPTIONS("nameless"), NULL), WIDTH, HEIGHT, 0.125, 0);
    }
}

static void a_grey_pcx_needs_no_palette(void **state)
{
    (void)state;
    bytes file = {{10, 5, 1, 8, [8] = WIDTH - 1, [10] = HEIGHT - 1, [65] = 1, WIDTH, 0, 2},
                  .size = 128};
    for (int i = 0; i < PIXELS; i++)
        put(&file, (uint32_t)asymmetric(i % WIDTH, i / WIDTH), 1);
    assert_loads("grey.pcx", &file, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bmp_loads_with_every_header),
        cmocka_unit_test(bmp_keeps_ten_bits_a_channel),
        cmocka_unit_test(a_bmps_padding_is_not_alpha),
        cmocka_unit_test(bmp_runs_of_bytes_load),
        cmocka_unit_test(bmp_runs_of_nibbles_load_and_skipped_pixels_are_voids),
        cmocka_unit_test(psd_keeps_every_bit),
        cmocka_unit_test(only_a_psds_transparency_makes_voids),
        cmocka_unit_test(a_psd_without_heights_says_what_to_save),
        cmocka_unit_test(tga_loads_from_any_corner_and_with_16_bits),
        cmocka_unit_test(pfm_loads_in_both_byte_orders),
        cmocka_unit_test(a_grey_pcx_needs_no_palette),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
