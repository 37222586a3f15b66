/* From pixels to heights and colours. */
#include "terrain/io/picture.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <stdlib.h>

enum { CHUNK = 1 << 18, PIXELS_TO_JUDGE = 1 << 16 };

typedef struct pixel {
    int r, g, b, a;
} pixel;

bool talus_picture_fits(const talus_picture *picture, talus_error *error)
{
    if (picture->width < 1 || picture->height < 1)
        return talus_fail(error, TALUS_ERROR_FORMAT, "is damaged: its size is %dx%d",
                          picture->width, picture->height);
    /* A single row of pixels is no terrain, but it is a picture. */
    return talus_terrain_size_fits(talus_maxi(picture->width, 2), talus_maxi(picture->height, 2),
                                   error);
}

bool talus_picture_allocate(talus_picture *picture, talus_error *error)
{
    if (!talus_picture_fits(picture, error))
        return false;
    picture->samples = talus_allocate(talus_picture_pixels(picture) * (size_t)picture->channels,
                                      talus_picture_sample_size(picture), error);
    return picture->samples != NULL;
}

bool talus_picture_decode(const talus_reading *reading, talus_format format, talus_picture *picture)
{
    switch (format) {
    case TALUS_FORMAT_PNG:
        return talus_png_decode(reading, picture);
    case TALUS_FORMAT_PCX:
        return talus_pcx_decode(reading, picture);
    case TALUS_FORMAT_PNM:
        return talus_pnm_decode(reading, picture);
    case TALUS_FORMAT_JPEG:
    case TALUS_FORMAT_STB:
        return talus_stb_decode(reading, picture);
    default:
        return talus_fail(reading->error, TALUS_ERROR_FORMAT,
                          "is not a picture: use PNG, JPEG, BMP, TGA, GIF, PSD, PCX, PGM or PPM");
    }
}

static inline int sample_at(const talus_picture *picture, size_t number)
{
    return talus_picture_sample_size(picture) == 1 ? ((const uint8_t *)picture->samples)[number]
                                                   : ((const uint16_t *)picture->samples)[number];
}

static inline pixel pixel_at(const talus_picture *picture, size_t number)
{
    const size_t channels = (size_t)picture->channels, first = number * channels;
    const int value = sample_at(picture, first);
    if (picture->indexed) {
        const talus_rgba colour = picture->palette[value];
        return (pixel){colour.r, colour.g, colour.b, colour.a};
    }
    const int alpha = channels % 2 ? picture->white : sample_at(picture, first + channels - 1);
    if (channels < 3)
        return (pixel){value, value, value, alpha};
    return (pixel){value, sample_at(picture, first + 1), sample_at(picture, first + 2), alpha};
}

static uint8_t to_byte(int value, int white)
{
    return (uint8_t)(white == UINT8_MAX ? value
                                        : (talus_mini(value, white) * 255 + white / 2) / white);
}

bool talus_picture_to_image(const talus_picture *picture, talus_image *image, talus_error *error)
{
    if (!talus_image_allocate(image, picture->width, picture->height, error))
        return false;
    const int white = picture->white;
    for (size_t i = 0; i < talus_picture_pixels(picture); i++) {
        const pixel at = pixel_at(picture, i);
        image->pixels[i] = (talus_rgba){to_byte(at.r, white), to_byte(at.g, white),
                                        to_byte(at.b, white), to_byte(at.a, white)};
    }
    return true;
}

static inline double height_of(pixel at, talus_encoding encoding)
{
    if (encoding == TALUS_ENCODING_TERRAIN_RGB)
        return ((at.r << 16 | at.g << 8 | at.b) - 100000) / 10.0;
    if (encoding == TALUS_ENCODING_TERRARIUM)
        return (at.r << 16 | at.g << 8 | at.b) / 256.0 - 32768;
    return (299 * at.r + 587 * at.g + 114 * at.b) / 1000.0;
}

static bool has_colour(const talus_picture *picture)
{
    const bool possible = picture->indexed || picture->channels >= 3;
    for (size_t i = 0; possible && i < talus_picture_pixels(picture); i++) {
        const pixel at = pixel_at(picture, i);
        if (at.r != at.g || at.g != at.b)
            return true;
    }
    return false;
}

/* In an encoded tile every pixel is a height that the Earth has, and red, the highest digit, hardly
 * changes beside the other two. */
static bool looks_encoded(const talus_picture *picture, talus_encoding encoding)
{
    const size_t count = talus_picture_pixels(picture), stride = count / PIXELS_TO_JUDGE + 1;
    size_t seen = 0, unearthly = 0;
    int64_t red_steps = 0, other_steps = 0;
    for (size_t i = 1; picture->white == UINT8_MAX && i < count; i += stride) {
        const pixel at = pixel_at(picture, i), before = pixel_at(picture, i - 1);
        if (at.a == 0)
            continue;
        const double height = height_of(at, encoding);
        seen++;
        unearthly += height < -11500 || height > 9000;
        red_steps += abs(at.r - before.r);
        other_steps += abs(at.g - before.g) + abs(at.b - before.b);
    }
    return unearthly * 100 < seen && red_steps * 8 <= other_steps;
}

static void explain_colours(const talus_picture *picture, const talus_reading *reading)
{
    if (looks_encoded(picture, TALUS_ENCODING_TERRAIN_RGB))
        talus_reading_warn(reading, "this looks like a Terrain-RGB tile: try encoding=terrain-rgb");
    else if (looks_encoded(picture, TALUS_ENCODING_TERRARIUM))
        talus_reading_warn(reading, "this looks like a Terrarium tile: try encoding=terrarium");
    else if (picture->indexed)
        talus_reading_note(reading, "took the palette index as height and the palette as colour");
    else
        talus_reading_note(reading, "the picture is in colour: took its brightness as height");
}

/* Some programs leave an alpha channel at zero throughout, and mean nothing by it. */
static bool is_wholly_transparent(const talus_picture *picture)
{
    for (size_t i = 0; i < talus_picture_pixels(picture); i++)
        if (pixel_at(picture, i).a != 0)
            return false;
    return true;
}

static void copy_values(const talus_picture *picture, size_t first, size_t end, float *restrict out)
{
    const uint8_t *const bytes = picture->samples;
    const uint16_t *const words = picture->samples;
    if (talus_picture_sample_size(picture) == 1)
        for (size_t i = first; i < end; i++)
            out[i] = bytes[i];
    else
        for (size_t i = first; i < end; i++)
            out[i] = words[i];
}

bool talus_picture_to_terrain(const talus_picture *picture, talus_reading *reading)
{
    const talus_encoding encoding = reading->desc->encoding;
    const bool coloured = has_colour(picture);
    if (encoding > TALUS_ENCODING_GREY &&
        (picture->white != UINT8_MAX || (picture->channels < 3 && !picture->indexed)))
        return talus_fail(reading->error, TALUS_ERROR_ARGUMENT,
                          "that encoding= needs red, green and blue of 8 bits each, which this "
                          "picture does not have");
    if (!talus_reading_begin(reading, picture->width, picture->height))
        return false;
    if (coloured && encoding == TALUS_ENCODING_AUTO)
        explain_colours(picture, reading);
    const bool by_index = picture->indexed && coloured && encoding == TALUS_ENCODING_AUTO;
    const bool plain = by_index || (picture->channels == 1 && !picture->indexed);
    const bool masked = !is_wholly_transparent(picture);
    float *const heights = reading->terrain->heights;
    const size_t count = talus_picture_pixels(picture);
    talus_reading_stage(reading, 0.8);
    for (size_t first = 0; first < count; first += CHUNK) {
        const size_t end = first + CHUNK < count ? first + CHUNK : count;
        if (plain)
            copy_values(picture, first, end, heights);
        for (size_t i = first; (!plain || by_index) && i < end; i++) {
            const pixel at = pixel_at(picture, i);
            const float height = by_index ? heights[i] : (float)height_of(at, encoding);
            heights[i] = masked && at.a == 0 ? NAN : height;
        }
        if (!talus_reading_report(reading, (double)end / (double)count))
            return false;
    }
    return !by_index || talus_picture_to_image(picture, &reading->terrain->colours, reading->error);
}
