/* From decoded pixels to heights and colours. */
#include "terrain/io/decoded_image.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 18, PIXELS_TO_SAMPLE = 1 << 16 };

typedef struct pixel {
    int r, g, b, a;
} pixel;

bool talus_decoded_fits(const talus_decoded_image *image, talus_error *error)
{
    if (image->width < 1 || image->height < 1)
        return talus_fail(error, TALUS_ERROR_FORMAT, "is damaged: its size is %dx%d", image->width,
                          image->height);
    /* One row or column is too small for a terrain, but is a valid image. */
    return talus_terrain_size_fits(talus_maxi(image->width, 2), talus_maxi(image->height, 2),
                                   error);
}

bool talus_decoded_allocate(talus_decoded_image *image, talus_error *error)
{
    if (!talus_decoded_fits(image, error))
        return false;
    image->samples = talus_allocate(talus_decoded_pixels(image) * (size_t)image->channels,
                                    talus_decoded_sample_size(image), error);
    return image->samples != NULL;
}

bool talus_decoded_orient(talus_decoded_image *image, int orientation, talus_error *error)
{
    const bool transposed = orientation >= 5;
    const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool from_bottom =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    talus_decoded_image upright = *image;
    upright.width = transposed ? image->height : image->width;
    upright.height = transposed ? image->width : image->height;
    if (!talus_decoded_allocate(&upright, error))
        return false;
    const size_t size = (size_t)image->channels * talus_decoded_sample_size(image);
    uint8_t *out = upright.samples;
    for (int y = 0; y < upright.height; y++)
        for (int x = 0; x < upright.width; x++, out += size) {
            const int column = transposed ? y : x, row = transposed ? x : y;
            const uint8_t *const stored =
                talus_decoded_row(image, from_bottom ? image->height - 1 - row : row);
            memcpy(out, stored + size * (size_t)(from_right ? image->width - 1 - column : column),
                   size);
        }
    free(image->samples);
    *image = upright;
    return true;
}

static inline int sample_at(const talus_decoded_image *image, size_t number)
{
    return talus_decoded_sample_size(image) == 1 ? ((const uint8_t *)image->samples)[number]
                                                 : ((const uint16_t *)image->samples)[number];
}

static inline pixel pixel_at(const talus_decoded_image *image, size_t number)
{
    const size_t channels = (size_t)image->channels, first = number * channels;
    const int value = sample_at(image, first);
    if (image->indexed) {
        const talus_rgba colour = image->palette[value];
        return (pixel){colour.r, colour.g, colour.b, colour.a};
    }
    const int alpha = channels % 2 ? image->max_value : sample_at(image, first + channels - 1);
    if (channels < 3)
        return (pixel){value, value, value, alpha};
    return (pixel){value, sample_at(image, first + 1), sample_at(image, first + 2), alpha};
}

static uint8_t to_byte(int value, int max_value)
{
    return (uint8_t)(max_value == UINT8_MAX
                         ? value
                         : (talus_mini(value, max_value) * 255 + max_value / 2) / max_value);
}

static inline bool is_transparent(const talus_decoded_image *image, size_t number)
{
    if (!image->floating)
        return pixel_at(image, number).a == 0;
    const float *const next =
        (const float *)image->samples + (number + 1) * (size_t)image->channels;
    return image->channels % 2 == 0 && next[-1] == 0;
}

/* Some programs leave an alpha channel at zero throughout, and mean nothing by it. */
static bool is_wholly_transparent(const talus_decoded_image *image)
{
    for (size_t i = 0; i < talus_decoded_pixels(image); i++)
        if (!is_transparent(image, i))
            return false;
    return true;
}

static uint8_t linear_to_srgb(float light)
{
    const float value = talus_clampf(light, 0, 1);
    const float encoded =
        value <= 0.0031308F ? 12.92F * value : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
    return (uint8_t)lrintf(encoded * UINT8_MAX);
}

/* Floating-point colours are premultiplied by their alpha. */
static talus_rgba float_colour_at(const talus_decoded_image *image, size_t number)
{
    const float *const at = (const float *)image->samples + number * (size_t)image->channels;
    const float alpha = image->channels % 2 ? 1 : talus_clampf(at[image->channels - 1], 0, 1);
    const float scale = alpha > 0 ? 1 / alpha : 1;
    const size_t step = image->channels >= 3;
    return (talus_rgba){linear_to_srgb(at[0] * scale), linear_to_srgb(at[step] * scale),
                        linear_to_srgb(at[2 * step] * scale), (uint8_t)lrintf(alpha * UINT8_MAX)};
}

static talus_rgba colour_at(const talus_decoded_image *image, size_t number)
{
    const int max_value = image->max_value;
    const pixel at = pixel_at(image, number);
    return (talus_rgba){to_byte(at.r, max_value), to_byte(at.g, max_value),
                        to_byte(at.b, max_value), to_byte(at.a, max_value)};
}

bool talus_decoded_to_rgba(const talus_decoded_image *image, talus_image *rgba, talus_error *error)
{
    if (!talus_image_allocate(rgba, image->width, image->height, error))
        return false;
    const bool opaque = image->spare_alpha && is_wholly_transparent(image);
    for (size_t i = 0; i < talus_decoded_pixels(image); i++) {
        rgba->pixels[i] = image->floating ? float_colour_at(image, i) : colour_at(image, i);
        if (opaque)
            rgba->pixels[i].a = UINT8_MAX;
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

static bool has_colour(const talus_decoded_image *image)
{
    const bool possible = !image->floating && (image->indexed || image->channels >= 3);
    for (size_t i = 0; possible && i < talus_decoded_pixels(image); i++) {
        const pixel at = pixel_at(image, i);
        if (at.r != at.g || at.g != at.b)
            return true;
    }
    return false;
}

/* In an encoded tile, every pixel decodes to a height that occurs on Earth. Red is the most
 * significant byte, so between neighbours it changes far less than green and blue. */
static bool looks_encoded(const talus_decoded_image *image, talus_encoding encoding)
{
    const size_t count = talus_decoded_pixels(image), stride = count / PIXELS_TO_SAMPLE + 1;
    size_t seen = 0, out_of_range = 0;
    int64_t red_steps = 0, other_steps = 0;
    for (size_t i = 1; image->max_value == UINT8_MAX && i < count; i += stride) {
        const pixel at = pixel_at(image, i), before = pixel_at(image, i - 1);
        if (at.a == 0)
            continue;
        const double height = height_of(at, encoding);
        seen++;
        out_of_range += height < -11500 || height > 9000;
        red_steps += abs(at.r - before.r);
        other_steps += abs(at.g - before.g) + abs(at.b - before.b);
    }
    return out_of_range * 100 < seen && red_steps * 8 <= other_steps;
}

static void explain_colours(const talus_decoded_image *image, const talus_loader *loader)
{
    if (looks_encoded(image, TALUS_ENCODING_TERRAIN_RGB))
        talus_loader_warn(loader, "this looks like a Terrain-RGB tile: try encoding=terrain-rgb");
    else if (looks_encoded(image, TALUS_ENCODING_TERRARIUM))
        talus_loader_warn(loader, "this looks like a Terrarium tile: try encoding=terrarium");
    else if (image->indexed)
        talus_loader_note(loader, "took the palette index as height and the palette as colour");
    else
        talus_loader_note(loader, "the picture is in colour: took its brightness as height");
}

static void copy_values(const talus_decoded_image *image, size_t first, size_t end,
                        float *restrict out)
{
    const uint8_t *const bytes = image->samples;
    const uint16_t *const words = image->samples;
    if (talus_decoded_sample_size(image) == 1)
        for (size_t i = first; i < end; i++)
            out[i] = bytes[i];
    else
        for (size_t i = first; i < end; i++)
            out[i] = words[i];
}

/* Heights are the first channel, which is red or grey. */
static void copy_floats(const talus_decoded_image *image, bool masked, size_t first, size_t end,
                        float *restrict out)
{
    const float *const values = image->samples;
    for (size_t i = first; i < end; i++)
        out[i] = masked && is_transparent(image, i) ? NAN : values[i * (size_t)image->channels];
}

bool talus_decoded_to_terrain(const talus_decoded_image *image, talus_loader *loader)
{
    const talus_encoding encoding = loader->desc->encoding;
    const bool coloured = has_colour(image);
    if (encoding > TALUS_ENCODING_GREY && (image->floating || image->max_value != UINT8_MAX ||
                                           (image->channels < 3 && !image->indexed)))
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT,
                          "that encoding= needs red, green and blue of 8 bits each, which this "
                          "picture does not have");
    if (!talus_loader_begin_terrain(loader, image->width, image->height))
        return false;
    if (coloured && encoding == TALUS_ENCODING_AUTO)
        explain_colours(image, loader);
    if (image->floating && image->channels >= 3)
        talus_loader_note(loader, "took the red channel as height");
    const bool by_index = image->indexed && coloured && encoding == TALUS_ENCODING_AUTO;
    const bool copy_samples = by_index || (image->channels == 1 && !image->indexed);
    const bool by_pixel = !image->floating && (!copy_samples || by_index);
    const bool masked = !is_wholly_transparent(image);
    float *const heights = loader->terrain->heights;
    const size_t count = talus_decoded_pixels(image);
    talus_loader_begin_stage(loader, 0.8);
    for (size_t first = 0; first < count; first += CHUNK) {
        const size_t end = first + CHUNK < count ? first + CHUNK : count;
        if (image->floating)
            copy_floats(image, masked, first, end, heights);
        else if (copy_samples)
            copy_values(image, first, end, heights);
        for (size_t i = first; by_pixel && i < end; i++) {
            const pixel at = pixel_at(image, i);
            const float height = by_index ? heights[i] : (float)height_of(at, encoding);
            heights[i] = masked && at.a == 0 ? NAN : height;
        }
        if (!talus_loader_report(loader, (double)end / (double)count))
            return false;
    }
    return !by_index || talus_decoded_to_rgba(image, &loader->terrain->colours, loader->error);
}

void talus_image_release(talus_image *image)
{
    if (!image)
        return;
    free(image->pixels);
    *image = (talus_image){0};
}
