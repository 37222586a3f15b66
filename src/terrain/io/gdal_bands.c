/* A raster's samples, a strip at a time, so that GDAL's cache never holds a second copy. */
#include "terrain/io/gdal.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { STRIP_SAMPLES = 1 << 20, RGB = 3, RGBA = 4 };

static GDALRasterBandH band_at(const talus_gdal *gdal, int index)
{
    return gdal->api.GDALGetRasterBand(gdal->dataset, index + 1);
}

static bool has_mask(const talus_gdal *gdal, GDALRasterBandH band)
{
    return !(gdal->api.GDALGetMaskFlags(band) & GMF_ALL_VALID);
}

/* Before GDAL 3.7, signed bytes are bytes with a tag. */
static bool is_tagged_signed(const talus_gdal *gdal, GDALRasterBandH band)
{
    if (gdal->api.GDALGetRasterDataType(band) != GDT_Byte)
        return false;
    const char *const type = gdal->api.GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE");
    return type && strcmp(type, "SIGNEDBYTE") == 0;
}

/* Blocks stay if other windows will follow, and the oldest go as the cache passes its limit. */
static void drop_blocks(const talus_gdal *gdal)
{
    const talus_kept_file *const kept = gdal->loader->kept;
    if (kept) {
        bool dropped = true;
        while (dropped && (uint64_t)gdal->api.GDALGetCacheUsed64() > kept->cache_bytes)
            dropped = gdal->api.GDALFlushCacheBlock();
        return;
    }
    for (int i = 0; i < gdal->api.GDALGetRasterCount(gdal->dataset); i++) {
        gdal->api.GDALFlushRasterCache(band_at(gdal, i));
        if (i < RGB && has_mask(gdal, band_at(gdal, i)))
            gdal->api.GDALFlushRasterCache(gdal->api.GDALGetMaskBand(band_at(gdal, i)));
    }
}

typedef struct transfer {
    talus_gdal *gdal;
    talus_region window;
    int width, height; /* of the result */
    uint8_t *mask;     /* room for a strip */
    float *values;
    talus_decoded_image *image;
    talus_range stretch;
} transfer;

/* Rows of the result, from `begin` up to `end`. */
typedef struct strip {
    int begin, end;
} strip;

static int strip_rows(const transfer *job)
{
    int block_width; /* all of which GDAL caches, however narrow the window */
    job->gdal->api.GDALGetBlockSize(band_at(job->gdal, 0), &block_width, &(int){0});
    return talus_clampi(STRIP_SAMPLES / talus_maxi(job->width, block_width), 1, job->height);
}

static size_t samples_in(const transfer *job, int rows)
{
    return (size_t)job->width * (size_t)rows;
}

static double file_row(const transfer *job, int row)
{
    return job->window.row + (double)row * job->window.height / job->height;
}

/* A strip ends early at the bottom of a row of blocks, which can then be dropped from the cache. */
static strip strip_from(const transfer *job, int begin, bool *ends_blocks)
{
    int block_width, block_height;
    job->gdal->api.GDALGetBlockSize(band_at(job->gdal, 0), &block_width, &block_height);
    const int end = talus_mini(begin + strip_rows(job), job->height);
    const double bottom =
        file_row(job, end) - fmod(file_row(job, end), talus_maxi(block_height, 1));
    const int cut = (int)((bottom - job->window.row) * job->height / job->window.height);
    *ends_blocks = cut > begin;
    return (strip){begin, *ends_blocks ? cut : end};
}

static bool read_band(const transfer *job, GDALRasterBandH band, strip rows, GDALDataType type,
                      void *out)
{
    const talus_region window = job->window;
    const double top = file_row(job, rows.begin), bottom = file_row(job, rows.end);
    const bool reduced = job->width < window.width || job->height < window.height;
    GDALRasterIOExtraArg extra = {.nVersion = 1,
                                  .eResampleAlg = reduced && job->image && !job->image->indexed
                                                      ? GRIORA_Average
                                                      : GRIORA_NearestNeighbour,
                                  .bFloatingPointWindowValidity = reduced,
                                  .dfXOff = window.column,
                                  .dfYOff = top,
                                  .dfXSize = window.width,
                                  .dfYSize = bottom - top};
    /* What GDAL said of a sidecar file or a CRS does not count against the samples. */
    talus_gdal_forget_failure(job->gdal);
    const CPLErr result = job->gdal->api.GDALRasterIOEx(
        band, GF_Read, window.column, (int)top, window.width, (int)ceil(bottom) - (int)top, out,
        job->width, rows.end - rows.begin, type, 0, 0, &extra);
    return talus_gdal_check(job->gdal) &&
           (result == CE_None || talus_loader_fail_cut_off(job->gdal->loader));
}

typedef bool strip_reader(const transfer *job, strip rows);

static bool for_each_strip(transfer *job, strip_reader *read_strip)
{
    const talus_loader *const loader = job->gdal->loader;
    /* GDAL finds a mask when it is first asked, and only then sees that it is cut off. */
    talus_gdal_forget_failure(job->gdal);
    has_mask(job->gdal, band_at(job->gdal, 0));
    if (!talus_gdal_check(job->gdal))
        return false;
    job->mask = talus_allocate(samples_in(job, strip_rows(job)), 1, loader->error);
    bool read = job->mask != NULL;
    for (strip rows = {0}; read && rows.end < job->height;) {
        bool ends_blocks;
        rows = strip_from(job, rows.end, &ends_blocks);
        read = read_strip(job, rows);
        if (ends_blocks || loader->kept)
            drop_blocks(job->gdal);
        read = read && talus_loader_report(loader, (double)rows.end / job->height);
    }
    free(job->mask);
    return read;
}

static bool read_mask(const transfer *job, GDALRasterBandH band, strip rows)
{
    if (has_mask(job->gdal, band))
        return read_band(job, job->gdal->api.GDALGetMaskBand(band), rows, GDT_Byte, job->mask);
    memset(job->mask, UINT8_MAX, samples_in(job, rows.end - rows.begin));
    return true;
}

/* The nodata value that a float holds exactly, so that GDAL need not read the band again to make a
 * mask of it; else NaN. */
static float exact_nodata(const talus_gdal *gdal, GDALRasterBandH band)
{
    int tagged;
    const double nodata = gdal->api.GDALGetRasterNoDataValue(band, &tagged);
    const bool narrow =
        gdal->api.GDALGetDataTypeSizeBytes(gdal->api.GDALGetRasterDataType(band)) <= 2;
    return tagged && narrow && fabs(nodata) <= UINT16_MAX ? (float)nodata : NAN;
}

static float to_signed_byte(float value)
{
    return value > INT8_MAX ? value - 256 : value;
}

static bool read_value_strip(const transfer *job, strip rows)
{
    const talus_gdal *const gdal = job->gdal;
    GDALRasterBandH band = band_at(gdal, 0);
    float *restrict const values = job->values + samples_in(job, rows.begin);
    const size_t count = samples_in(job, rows.end - rows.begin);
    if (!read_band(job, band, rows, GDT_Float32, values))
        return false;
    float nodata = exact_nodata(gdal, band);
    if (is_tagged_signed(gdal, band)) {
        nodata = to_signed_byte(nodata);
        for (size_t i = 0; i < count; i++)
            values[i] = to_signed_byte(values[i]);
    }
    if (!isnan(nodata) && gdal->api.GDALGetMaskFlags(band) & (GMF_NODATA | GMF_ALL_VALID)) {
        for (size_t i = 0; i < count; i++)
            values[i] = values[i] == nodata ? NAN : values[i];
        if (!(gdal->api.GDALGetMaskFlags(band) & GMF_PER_DATASET))
            return true;
    }
    if (!has_mask(gdal, band))
        return true;
    if (!read_mask(job, band, rows))
        return false;
    const uint8_t *restrict const mask = job->mask;
    for (size_t i = 0; i < count; i++)
        values[i] = mask[i] ? values[i] : NAN;
    return true;
}

bool talus_gdal_read_values(talus_gdal *gdal, talus_region window)
{
    const talus_terrain *const terrain = gdal->loader->terrain;
    transfer job = {gdal, window, terrain->width, terrain->height, .values = terrain->heights};
    return for_each_strip(&job, read_value_strip);
}

/* A pixel is transparent only where every colour is masked. */
static bool read_pixel_strip(const transfer *job, strip rows)
{
    const size_t channels = (size_t)job->image->channels;
    const size_t count = samples_in(job, rows.end - rows.begin);
    const size_t colours = job->image->indexed ? 1 : channels - 1;
    uint8_t *const pixels = (uint8_t *)job->image->samples + samples_in(job, rows.begin) * channels;
    const float low = job->stretch.low, gain = UINT8_MAX / (job->stretch.high - low);
    for (size_t colour = 0; colour < colours; colour++) {
        GDALRasterBandH band = band_at(job->gdal, (int)colour);
        if (!read_band(job, band, rows, GDT_Float32, job->values) || !read_mask(job, band, rows))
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

talus_range talus_gdal_image_range(const talus_gdal *gdal)
{
    if (gdal->api.GDALGetRasterDataType(band_at(gdal, 0)) == GDT_Byte)
        return (talus_range){0, UINT8_MAX};
    talus_range all = {INFINITY, -INFINITY};
    for (int i = 0; i < (talus_gdal_is_rgb(gdal) ? RGB : 1); i++) {
        double range[2] = {0};
        gdal->api.GDALComputeRasterMinMax(band_at(gdal, i), true, range);
        all = (talus_range){fminf(all.low, (float)range[0]), fmaxf(all.high, (float)range[1])};
    }
    return all;
}

bool talus_gdal_is_rgb(const talus_gdal *gdal)
{
    const int bands = gdal->api.GDALGetRasterCount(gdal->dataset);
    return bands >= RGB &&
           (gdal->api.GDALGetRasterDataType(band_at(gdal, 0)) == GDT_Byte ||
            gdal->api.GDALGetRasterColorInterpretation(band_at(gdal, 0)) == GCI_RedBand);
}

bool talus_gdal_read_image(talus_gdal *gdal, talus_region window, int reduction,
                           talus_decoded_image *image)
{
    const bool bytes = gdal->api.GDALGetRasterDataType(band_at(gdal, 0)) == GDT_Byte;
    GDALColorTableH table = bytes ? gdal->api.GDALGetRasterColorTable(band_at(gdal, 0)) : NULL;
    *image = (talus_decoded_image){.width = (window.width - 1) / reduction + 1,
                                   .height = (window.height - 1) / reduction + 1,
                                   .channels = talus_gdal_is_rgb(gdal) ? RGBA : 2,
                                   .max_value = UINT8_MAX};
    if (gdal->loader->window.width > 0) {
        image->width = gdal->loader->window.width;
        image->height = gdal->loader->window.height;
    }
    if (table) {
        image->channels = 1;
        image->indexed = true;
        copy_palette(gdal, table, image);
    }
    if (!talus_decoded_allocate(image, gdal->loader->error))
        return false;
    transfer job = {.gdal = gdal,
                    .window = window,
                    .width = image->width,
                    .height = image->height,
                    .image = image,
                    .stretch = gdal->stretch};
    if (job.stretch.low == job.stretch.high)
        job.stretch = talus_gdal_image_range(gdal);
    job.values =
        talus_allocate(samples_in(&job, strip_rows(&job)), sizeof(float), gdal->loader->error);
    const bool read = job.values && for_each_strip(&job, read_pixel_strip);
    free(job.values);
    return read;
}
