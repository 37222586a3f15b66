/* A raster's samples, a strip at a time, so that GDAL's cache never holds a second copy. */
#include "terrain/io/gdal.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <stdlib.h>

enum { STRIP_SAMPLES = 1 << 20, RGB = 3, RGBA = 4 };

static GDALRasterBandH band_at(const talus_gdal *gdal, int index)
{
    return gdal->api.GDALGetRasterBand(gdal->dataset, index + 1);
}

static int strip_rows(talus_region window)
{
    return talus_clampi(STRIP_SAMPLES / window.width, 1, window.height);
}

static talus_region strip_at(talus_region window, int offset)
{
    return (talus_region){window.column, window.row + offset, window.width,
                          talus_mini(strip_rows(window), window.height - offset)};
}

static size_t samples_in(talus_region strip)
{
    return (size_t)strip.width * (size_t)strip.height;
}

static bool read_band(const talus_gdal *gdal, GDALRasterBandH band, talus_region strip,
                      GDALDataType type, void *out)
{
    const CPLErr result =
        gdal->api.GDALRasterIO(band, GF_Read, strip.column, strip.row, strip.width, strip.height,
                               out, strip.width, strip.height, type, 0, 0);
    return talus_gdal_check(gdal) && (result == CE_None || talus_loader_fail_cut_off(gdal->loader));
}

static bool has_mask(const talus_gdal *gdal, GDALRasterBandH band)
{
    return !(gdal->api.GDALGetMaskFlags(band) & GMF_ALL_VALID);
}

/* A strip ends early at the bottom of a row of blocks, which can then be dropped from the cache. */
static talus_region cut_to_blocks(const talus_gdal *gdal, talus_region strip, bool *ends_blocks)
{
    int block_width, block_height;
    gdal->api.GDALGetBlockSize(band_at(gdal, 0), &block_width, &block_height);
    const int past = (strip.row + strip.height) % talus_maxi(block_height, 1);
    *ends_blocks = past < strip.height;
    strip.height -= *ends_blocks ? past : 0;
    return strip;
}

static void drop_blocks(const talus_gdal *gdal)
{
    for (int i = 0; i < gdal->api.GDALGetRasterCount(gdal->dataset); i++) {
        gdal->api.GDALFlushRasterCache(band_at(gdal, i));
        if (i < RGB && has_mask(gdal, band_at(gdal, i)))
            gdal->api.GDALFlushRasterCache(gdal->api.GDALGetMaskBand(band_at(gdal, i)));
    }
}

typedef struct transfer {
    const talus_gdal *gdal;
    uint8_t *mask; /* room for a strip */
    float *values;
    talus_decoded_image *image;
    double low, high; /* the values that become black and white */
} transfer;

/* `first` is the number in the window of the strip's first sample. */
typedef bool strip_reader(const transfer *job, talus_region strip, size_t first);

static bool for_each_strip(transfer *job, talus_region window, strip_reader *read_strip)
{
    const talus_loader *const loader = job->gdal->loader;
    job->mask = talus_allocate(samples_in(strip_at(window, 0)), 1, loader->error);
    bool read = job->mask != NULL;
    for (int done = 0; read && done < window.height;) {
        bool ends_blocks;
        const talus_region strip = cut_to_blocks(job->gdal, strip_at(window, done), &ends_blocks);
        read = read_strip(job, strip, (size_t)done * (size_t)window.width);
        done += strip.height;
        if (ends_blocks)
            drop_blocks(job->gdal);
        read = read && talus_loader_report(loader, (double)done / window.height);
    }
    free(job->mask);
    return read;
}

static bool read_mask(const transfer *job, GDALRasterBandH band, talus_region strip)
{
    return read_band(job->gdal, job->gdal->api.GDALGetMaskBand(band), strip, GDT_Byte, job->mask);
}

static bool read_value_strip(const transfer *job, talus_region strip, size_t first)
{
    GDALRasterBandH band = band_at(job->gdal, 0);
    float *restrict const values = job->values + first;
    if (!read_band(job->gdal, band, strip, GDT_Float32, values))
        return false;
    if (!has_mask(job->gdal, band))
        return true;
    if (!read_mask(job, band, strip))
        return false;
    const uint8_t *restrict const mask = job->mask;
    for (size_t i = 0; i < samples_in(strip); i++)
        values[i] = mask[i] ? values[i] : NAN;
    return true;
}

bool talus_gdal_read_values(talus_gdal *gdal, float *values)
{
    transfer job = {.gdal = gdal};
    job.values = values;
    return for_each_strip(&job, (talus_region){0, 0, gdal->width, gdal->height}, read_value_strip);
}

/* A pixel is transparent only where every colour is masked. */
static bool read_pixel_strip(const transfer *job, talus_region strip, size_t first)
{
    const size_t channels = (size_t)job->image->channels, count = samples_in(strip);
    const size_t colours = job->image->indexed ? 1 : channels - 1;
    uint8_t *const pixels = (uint8_t *)job->image->samples + first * channels;
    const float low = (float)job->low, gain = (float)(UINT8_MAX / (job->high - job->low));
    for (size_t colour = 0; colour < colours; colour++) {
        GDALRasterBandH band = band_at(job->gdal, (int)colour);
        if (!read_band(job->gdal, band, strip, GDT_Float32, job->values) ||
            !read_mask(job, band, strip))
            return false;
        for (size_t i = 0; i < count; i++)
            pixels[i * channels + colour] =
                (uint8_t)talus_clampf((job->values[i] - low) * gain + 0.5F, 0, UINT8_MAX);
        for (size_t i = 0; colours < channels && i < count; i++)
            pixels[i * channels + colours] |= job->mask[i];
    }
    return true;
}

static void copy_palette(const talus_gdal *gdal, GDALColorTableH table, talus_decoded_image *image)
{
    const int count = talus_mini(gdal->api.GDALGetColorEntryCount(table), TALUS_PALETTE_SIZE);
    for (int i = 0; i < TALUS_PALETTE_SIZE; i++) {
        const GDALColorEntry entry =
            i < count ? *gdal->api.GDALGetColorEntry(table, i) : (GDALColorEntry){.c4 = UINT8_MAX};
        image->palette[i] = (talus_rgba){(uint8_t)entry.c1, (uint8_t)entry.c2, (uint8_t)entry.c3,
                                         (uint8_t)entry.c4};
    }
    int tagged;
    const double nodata = gdal->api.GDALGetRasterNoDataValue(band_at(gdal, 0), &tagged);
    if (tagged && nodata >= 0 && nodata < TALUS_PALETTE_SIZE)
        image->palette[(int)nodata].a = 0;
}

static void find_stretch(transfer *job, int colours)
{
    job->low = INFINITY;
    job->high = -INFINITY;
    for (int i = 0; i < colours; i++) {
        double range[2] = {0};
        job->gdal->api.GDALComputeRasterMinMax(band_at(job->gdal, i), true, range);
        job->low = talus_min(job->low, range[0]);
        job->high = talus_max(job->high, range[1]);
    }
}

bool talus_gdal_is_rgb(const talus_gdal *gdal)
{
    const int bands = gdal->api.GDALGetRasterCount(gdal->dataset);
    return bands >= RGB &&
           (gdal->api.GDALGetRasterDataType(band_at(gdal, 0)) == GDT_Byte ||
            gdal->api.GDALGetRasterColorInterpretation(band_at(gdal, 0)) == GCI_RedBand);
}

bool talus_gdal_read_image(talus_gdal *gdal, talus_region window, talus_decoded_image *image)
{
    const bool bytes = gdal->api.GDALGetRasterDataType(band_at(gdal, 0)) == GDT_Byte;
    GDALColorTableH table = bytes ? gdal->api.GDALGetRasterColorTable(band_at(gdal, 0)) : NULL;
    *image = (talus_decoded_image){.width = window.width,
                                   .height = window.height,
                                   .channels = talus_gdal_is_rgb(gdal) ? RGBA : 2,
                                   .max_value = UINT8_MAX};
    if (table) {
        image->channels = 1;
        image->indexed = true;
        copy_palette(gdal, table, image);
    }
    if (!talus_decoded_allocate(image, gdal->loader->error))
        return false;
    transfer job = {.gdal = gdal, .image = image, .high = UINT8_MAX};
    if (!bytes)
        find_stretch(&job, image->channels - 1);
    job.values =
        talus_allocate(samples_in(strip_at(window, 0)), sizeof(float), gdal->loader->error);
    const bool read = job.values && for_each_strip(&job, window, read_pixel_strip);
    free(job.values);
    return read;
}
