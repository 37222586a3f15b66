#include "io/fixtures.h"

#ifdef TALUS_HAS_OPENEXR
#include <openexr.h>

enum { WIDTH = 45, HEIGHT = 37, TILE = 16, MOST_CHANNELS = 4 };

typedef struct exr_desc {
    const char *channels[MOST_CHANNELS + 1];
    const char *heights; /* the channel that holds them */
    exr_pixel_type_t type;
    exr_compression_t compression;
    int origin; /* of the data window */
    bool tiled;
    bool hole; /* alpha is 0 in the first pixel */
} exr_desc;

#define must(call) assert_int_equal(call, EXR_ERR_SUCCESS)

/* Exact in half floats, and neither mirror leaves it the same. */
static float height_at(int column, int row)
{
    return (float)(500 + column + 2 * row);
}

static float sample_of(exr_desc desc, const char *channel, int column, int row)
{
    if (strcmp(channel, desc.heights) == 0)
        return height_at(column, row);
    if (strcmp(channel, "A") == 0)
        return desc.hole && column + row == 0 ? 0 : 1;
    return strcmp(channel, "G") == 0 ? 0.5F : 0;
}

/* For 0, and positive numbers that a half float holds exactly. */
static uint16_t half_of(float value)
{
    int exponent;
    const float fraction = frexpf(value, &exponent);
    return (uint16_t)(value == 0 ? 0 : (exponent + 14) << 10 | ((int)(fraction * 2048) & 1023));
}

static void write_chunk(exr_context_t file, exr_desc desc, const exr_chunk_info_t *chunk, int west,
                        int north)
{
    static union {
        float floats[WIDTH * HEIGHT];
        uint16_t halves[WIDTH * HEIGHT];
    } planes[MOST_CHANNELS];
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    must(exr_encoding_initialize(file, 0, chunk, &encoder));
    for (int k = 0; k < encoder.channel_count; k++) {
        exr_coding_channel_info_t *const channel = &encoder.channels[k];
        for (int i = 0; i < chunk->width * chunk->height; i++) {
            const float value = sample_of(desc, channel->channel_name, west + i % chunk->width,
                                          north + i / chunk->width);
            if (desc.type == EXR_PIXEL_HALF)
                planes[k].halves[i] = half_of(value);
            else
                planes[k].floats[i] = value;
        }
        channel->encode_from_ptr = (const uint8_t *)&planes[k];
        channel->user_pixel_stride = (uint8_t)channel->bytes_per_element;
        channel->user_line_stride = channel->user_pixel_stride * chunk->width;
    }
    must(exr_encoding_choose_default_routines(file, 0, &encoder));
    must(exr_encoding_run(file, 0, &encoder));
    must(exr_encoding_destroy(file, &encoder));
}

static void write_exr(const char *path, exr_desc desc)
{
    exr_context_t file;
    int part;
    must(exr_start_write(&file, path, EXR_WRITE_FILE_DIRECTLY, NULL));
    must(exr_add_part(file, NULL, desc.tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part));
    must(exr_initialize_required_attr_simple(file, part, WIDTH, HEIGHT, desc.compression));
    exr_attr_box2i_t window;
    window.min.x = window.min.y = desc.origin;
    window.max.x = desc.origin + WIDTH - 1;
    window.max.y = desc.origin + HEIGHT - 1;
    must(exr_set_data_window(file, part, &window));
    for (const char *const *name = desc.channels; *name; name++)
        must(exr_add_channel(file, part, *name, desc.type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    if (desc.tiled)
        must(exr_set_tile_descriptor(file, part, TILE, TILE, EXR_TILE_ONE_LEVEL,
                                     EXR_TILE_ROUND_DOWN));
    must(exr_write_header(file));
    int32_t rows = TILE;
    if (!desc.tiled)
        must(exr_get_scanlines_per_chunk(file, part, &rows));
    for (int north = 0; north < HEIGHT; north += rows)
        for (int west = 0; west < WIDTH; west += desc.tiled ? TILE : WIDTH) {
            exr_chunk_info_t chunk;
            must(
                desc.tiled
                    ? exr_write_tile_chunk_info(file, part, west / TILE, north / TILE, 0, 0, &chunk)
                    : exr_write_scanline_chunk_info(file, part, desc.origin + north, &chunk));
            write_chunk(file, desc, &chunk, west, north);
        }
    must(exr_finish(&file));
}

static void assert_heights(talus_terrain *terrain, double tolerance)
{
    assert_int_equal(terrain->width, WIDTH);
    assert_int_equal(terrain->height, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_near(terrain->heights[i], height_at(i % WIDTH, i / WIDTH), tolerance);
    talus_terrain_destroy(terrain);
}

static void every_compression_and_layout_loads(void **state)
{
    (void)state;
    for (int compression = 0; compression <= EXR_COMPRESSION_B44A; compression++)
        for (int form = 0; form < 8; form++) {
            exr_desc desc = form & 1 ? (exr_desc){{"R", "G", "B", "A"}, .heights = "R"}
                                     : (exr_desc){{"ground"}, .heights = "ground"};
            /* B44 compresses only half floats, and the C library of 3.1 miswrites any others. */
            const bool lossy = compression >= EXR_COMPRESSION_B44;
            desc.type = form & 2 || lossy ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
            desc.compression = (exr_compression_t)compression;
            desc.tiled = form & 4;
            desc.origin = form % 3 * -7;
            char path[32];
            snprintf(path, sizeof path, "%d_%d.exr", compression, form);
            write_exr(path, desc);
            assert_heights(load(OPTIONS(path, .compute.threads = 1 + form % 3), NULL),
                           lossy ? 1 : 0);
        }
    assert_cuts_are_noticed(OPTIONS("3_3.exr"), 3, false);
    assert_cuts_are_noticed(OPTIONS("4_6.exr"), 13, false);
    assert_cancellable(OPTIONS("2_0.exr"), 5);
}

static void the_channel_of_heights_is_found_and_named(void **state)
{
    (void)state;
    const exr_desc files[] = {{{"A", "Y"}, .heights = "Y"},
                              {{"A", "dem"}, .heights = "dem"},
                              {{"flow", "height"}, .heights = "height"},
                              {{"Layer.B", "Layer.G", "Layer.R"}, .heights = "Layer.R"},
                              {{"Mask.R", "R", "Z"}, .heights = "R"}};
    for (size_t i = 0; i < TALUS_COUNT(files); i++) {
        exr_desc desc = files[i];
        desc.type = EXR_PIXEL_FLOAT;
        write_exr("a.exr", desc);
        messages said;
        assert_heights(load(OPTIONS("a.exr"), &said), 0);
        assert_says(said.notes, desc.heights);
    }
}

static void alpha_makes_voids_and_colours_become_srgb(void **state)
{
    (void)state;
    write_exr("a.exr", (exr_desc){{"R", "G", "B", "A"}, "R", EXR_PIXEL_HALF, .hole = true});
    talus_terrain *const terrain = load(OPTIONS("a.exr"), NULL);
    assert_int_equal(terrain->void_count, 1);
    talus_terrain_destroy(terrain);
    talus_image image;
    assert_true(talus_image_load(&image, "a.exr", NULL));
    assert_int_equal(image.pixels[0].a, 0);
    assert_memory_equal(&image.pixels[1], ((uint8_t[]){255, 188, 0, 255}), 4);
    talus_image_release(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_compression_and_layout_loads),
        cmocka_unit_test(the_channel_of_heights_is_found_and_named),
        cmocka_unit_test(alpha_makes_voids_and_colours_become_srgb),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
int main(void)
{
    write_text("a.exr", "v/1\1");
    assert_refused(OPTIONS("a.exr"), TALUS_ERROR_UNSUPPORTED, "libopenexr-dev");
    return skipped("this build has no OpenEXR");
}
#endif
