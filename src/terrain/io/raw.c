/* RAW: samples and nothing else, so the layout is worked out, and then checked against how smooth
 * the ground comes out. */
#include "terrain/io/formats.h"

#include "math/scalar.h"
#include "util/file.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 18, PROBE = 1 << 16, MIN_PROBE_SAMPLES = 64 };

typedef struct sample_type {
    size_t bytes;
    bool big_endian, is_signed;
} sample_type;

static void decode(sample_type type, const uint8_t *restrict bytes, size_t count,
                   float *restrict out)
{
    const bool swap = type.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    if (type.bytes == 1) {
        for (size_t i = 0; i < count; i++)
            out[i] = bytes[i];
    } else if (type.bytes == 2) {
        const int sign = type.is_signed ? 0x8000 : 0;
        for (size_t i = 0; i < count; i++) {
            uint16_t word;
            memcpy(&word, bytes + 2 * i, sizeof word);
            word = (uint16_t)(swap ? word << 8 | word >> 8 : word);
            out[i] = (float)((word ^ sign) - sign);
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            uint32_t word;
            memcpy(&word, bytes + 4 * i, sizeof word);
            word = swap ? __builtin_bswap32(word) : word;
            memcpy(&out[i], &word, sizeof word);
        }
    }
}

/* The height of the squarest grid with so many samples, or 0 if none is within the limits. */
static size_t squarest_height(size_t samples)
{
    if (samples > TALUS_MAX_SAMPLES)
        return 0;
    for (size_t height = (size_t)sqrt((double)samples);
         height >= 2 && samples / height <= TALUS_MAX_SIDE; height--)
        if (samples % height == 0)
            return height;
    return 0;
}

static bool refuse_size(const talus_loader *loader, const char *fault)
{
    char fits[200] = "";
    int length = 0;
    for (size_t bytes = 1; bytes <= 4; bytes *= 2) {
        const size_t samples = loader->size % bytes ? 0 : loader->size / bytes;
        const size_t height = squarest_height(samples);
        if (height)
            length += snprintf(fits + length, sizeof fits - (size_t)length, "%s%zux%zu bits=%zu",
                               length ? ", or " : "", samples / height, height, 8 * bytes);
    }
    return talus_fail(loader->error, TALUS_ERROR_FORMAT, "has %zu bytes, %s; %s%s", loader->size,
                      fault, length ? "unless it is cut off, it would fit " : "no size fits it",
                      fits);
}

static size_t stated_bytes(const talus_load_desc *desc)
{
    if (desc->bits)
        return (size_t)desc->bits / 8;
    if (talus_path_ends_with(desc->path, ".r32"))
        return 4;
    return talus_path_ends_with(desc->path, ".r16") ? 2 : 0;
}

/* Finds the grid and the sample size that take up the whole file. A tile may be past the limits. */
static bool find_layout(const talus_loader *loader, sample_type *type, talus_region *whole)
{
    const talus_load_desc *const desc = loader->desc;
    const size_t stated = stated_bytes(desc);
    const size_t least = stated ? stated : 1, most = stated ? stated : 2;
    int64_t width = desc->width, height = desc->height ? desc->height : desc->width;
    if (!loader->is_tile && width && !talus_terrain_size_fits(width, height, loader->error))
        return false;
    if (!loader->is_tile && loader->size / most > TALUS_MAX_SAMPLES)
        return talus_fail(loader->error, TALUS_ERROR_LIMIT,
                          "has %zu bytes, which is past the limit of %d samples", loader->size,
                          TALUS_MAX_SAMPLES);
    for (type->bytes = least; type->bytes <= most; type->bytes++) {
        if (!desc->width)
            width = height = llround(sqrt((double)loader->size / (double)type->bytes));
        *whole = (talus_region){0, 0, (int)width, (int)height};
        if ((size_t)(width * height) * type->bytes == loader->size)
            return true;
    }
    char depth[32] = "8 or 16", fault[160];
    if (stated)
        snprintf(depth, sizeof depth, "%zu", 8 * stated);
    if (desc->width)
        snprintf(fault, sizeof fault, "but %" PRId64 "x%" PRId64 " at %zu bits needs %zu%s", width,
                 height, 8 * least, (size_t)(width * height) * least,
                 stated ? "" : ", and at 16 bits twice that");
    else
        snprintf(fault, sizeof fault, "which is no square of %s-bit samples", depth);
    return refuse_size(loader, fault);
}

/* The mean step between neighbours over the mean step between distant samples: near 0 for ground
 * and near 1 for noise, whatever the scale. */
static double roughness(sample_type type, const uint8_t *bytes, size_t size, float *values)
{
    const size_t count = size / type.bytes;
    decode(type, bytes, count, values);
    for (size_t i = 0; i < count; i++)
        values[i] = fabsf(values[i]) <= (float)TALUS_MAX_HEIGHT ? values[i] : NAN;
    double near = 0, far = 0;
    for (size_t i = 1; i < count; i++) {
        const double step = fabsf(values[i] - values[i - 1]);
        const double distant_step = fabsf(values[i] - values[i * 7919 % count]);
        if (!isnan(step + distant_step)) {
            near += step;
            far += distant_step;
        }
    }
    return far > 0 ? near / far : NAN;
}

static void suggest_better_type(const talus_loader *loader, sample_type type, const uint8_t *bytes,
                                size_t size, float *values)
{
    const double own = roughness(type, bytes, size, values);
    if (type.bytes == 2 && talus_values_look_signed(values, size / 2))
        talus_loader_warn(loader, "its samples look signed; nodata=-32768 reads them so");
    const struct {
        bool possible;
        sample_type type;
        const char *key;
    } others[] = {
        {type.bytes > 1,
         {type.bytes, !type.big_endian, type.is_signed},
         type.big_endian ? "endian=little" : "endian=big"},
        {type.bytes == 1, {4, false, false}, "bits=32"},
        {type.bytes == 1, {2, false, false}, "bits=16"},

    };
    const char *advice = NULL;
    double best = own / 3;
    for (size_t i = 0; own > 0.1 && i < TALUS_COUNT(others); i++) {
        const double other =
            others[i].possible ? roughness(others[i].type, bytes, size, values) : NAN;
        if (other < best) {
            best = other / 2;
            advice = others[i].key;
        }
    }
    if (advice)
        talus_loader_warn(loader, "read this way it is jagged; it is smooth with %s", advice);
}

/* Warns if another sample type is smoother. It tests the middle of the file, as the edges are often
 * flat. */
static bool probe(const talus_loader *loader, sample_type type, uint8_t *buffer)
{
    const size_t size = loader->size < PROBE ? loader->size : PROBE;
    if (size / type.bytes < MIN_PROBE_SAMPLES)
        return true;
    talus_stream_seek(loader->stream, (int64_t)((loader->size - size) / 8 * 4), SEEK_SET);
    float *const values = talus_allocate(size, sizeof *values, loader->error);
    const bool read = values && talus_loader_read(loader, buffer, size);
    if (read)
        suggest_better_type(loader, type, buffer, size, values);
    free(values);
    return read;
}

/* Whole rows follow one another in the file, and are read as one run. */
static bool read_window(const talus_loader *loader, sample_type type, int width,
                        talus_region window, uint8_t *buffer)
{
    const size_t count = talus_sample_count(loader->terrain);
    const size_t run = window.width == width ? count : (size_t)window.width;
    for (size_t done = 0, part; done < count; done += part) {
        const int64_t first = (window.row + (int64_t)(done / run)) * width + window.column;
        if (done % run == 0)
            talus_stream_seek(loader->stream, first * (int64_t)type.bytes, SEEK_SET);
        part = run - done % run < CHUNK / type.bytes ? run - done % run : CHUNK / type.bytes;
        if (!talus_loader_report(loader, (double)done / (double)count) ||
            !talus_loader_read(loader, buffer, part * type.bytes))
            return false;
        decode(type, buffer, part, loader->terrain->heights + done);
    }
    return true;
}

bool talus_raw_read(talus_loader *loader)
{
    const talus_load_desc *const desc = loader->desc;
    sample_type type = {.big_endian = desc->endian == TALUS_ENDIAN_BIG,
                        .is_signed = desc->has_nodata && desc->nodata < 0};
    talus_region whole = {0};
    if (!talus_loader_allow_options(loader, TALUS_KEY_RAW, "a RAW file") ||
        !find_layout(loader, &type, &whole))
        return false;
    if (loader->header) {
        *loader->header =
            (talus_raster_header){whole.width, whole.height, .block_width = whole.width};
        return true;
    }
    const talus_region window = loader->window.width ? loader->window : whole;
    if (!talus_loader_begin_terrain(loader, window.width, window.height))
        return false;
    if (!desc->width || !stated_bytes(desc))
        talus_loader_note(loader, "took it as %dx%d samples of %zu bits", whole.width, whole.height,
                          8 * type.bytes);
    talus_loader_begin_stage(loader, 0.8);
    uint8_t *const buffer = talus_allocate(CHUNK, 1, loader->error);
    const bool read = buffer && (loader->kept || probe(loader, type, buffer)) &&
                      read_window(loader, type, whole.width, window, buffer);
    free(buffer);
    return read;
}
