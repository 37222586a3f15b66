#include "terrain/io/loader.h"

#include "math/scalar.h"
#include "terrain/sources.h"
#include "terrain/voids.h"
#include "util/file.h"
#include "util/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

/* Files of floats mark voids with the likes of -FLT_MAX, and often forget to say so. */
static const float NODATA_MAGNITUDE = 1e30F;
static const float LEAST_SENTINEL = 9999; /* in magnitude */

bool talus_loader_allow_options(const talus_loader *loader, unsigned keys, const char *kind)
{
    const talus_load_desc *const desc = loader->desc;
    const struct {
        bool given;
        talus_load_key key;
        const char *name, *used_by;
    } options[] = {
        {desc->width != 0, TALUS_KEY_RAW, "a size", "RAW files"},
        {desc->bits != 0, TALUS_KEY_RAW, "bits=", "RAW files"},
        {desc->endian != TALUS_ENDIAN_AUTO, TALUS_KEY_RAW, "endian=", "RAW files"},
        {desc->encoding != TALUS_ENCODING_AUTO, TALUS_KEY_ENCODING, "encoding=", "pictures"},
        {desc->units != TALUS_UNITS_AUTO, TALUS_KEY_UNITS, "units=", "files with coordinates"},
        {desc->grid != 0, TALUS_KEY_GRID, "grid=", "scattered points"},
        {loader->options.layout != TALUS_LAYOUT_AUTO, TALUS_KEY_LAYOUT, "layout=", "tables"},
        {loader->options.strays != TALUS_STRAYS_WARN, TALUS_KEY_STRAYS, "strays=", "points"},
    };
    for (size_t i = 0; i < TALUS_COUNT(options); i++)
        if (options[i].given && !(keys & options[i].key))
            return talus_fail(loader->error, TALUS_ERROR_ARGUMENT,
                              "%s is only for %s, and this is %s", options[i].name,
                              options[i].used_by, kind);
    return true;
}

bool talus_loader_begin_terrain(talus_loader *loader, int64_t width, int64_t height)
{
    loader->terrain = talus_terrain_begin(width, height, loader->error);
    return loader->terrain != NULL;
}

bool talus_loader_add_part(talus_loader *loader, const char *path)
{
    return !loader->parts || !talus_path_exists(path) ||
           talus_sources_add(loader->parts, path, loader->error);
}

void talus_loader_name_error(const talus_loader *loader)
{
    char name[400];
    snprintf(name, sizeof name, "%.300s and %zu more", loader->desc->path,
             loader->options.more_path_count);
    if (!loader->error_has_name)
        talus_error_prefix(loader->error,
                           loader->options.more_path_count ? name : loader->desc->path);
}

bool talus_loader_report(const talus_loader *loader, double fraction)
{
    const double span = loader->stage_to - loader->stage_from;
    return talus_progress_report(loader->desc->progress,
                                 loader->stage_from + span * talus_clamp(fraction, 0, 1),
                                 loader->error);
}

static bool report_stage(void *loader, double fraction)
{
    return talus_loader_report(loader, fraction);
}

talus_progress talus_loader_begin_stage(talus_loader *loader, double to)
{
    loader->stage_from = loader->stage_to;
    loader->stage_to = to;
    return (talus_progress){report_stage, loader};
}

bool talus_loader_read(const talus_loader *loader, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, loader->stream) == size)
        return true;
    if (ferror(loader->stream))
        return talus_fail(loader->error, TALUS_ERROR_FILE, "%s", strerror(errno));
    return talus_loader_fail_cut_off(loader);
}

__attribute__((format(printf, 3, 0))) static void send_note(talus_notes notes, bool warning,
                                                            const char *format, va_list arguments)
{
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    if (notes.note)
        notes.note(notes.user, warning, text);
}

void talus_loader_note(const talus_loader *loader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    send_note(loader->desc->notes, false, format, arguments);
    va_end(arguments);
}

void talus_loader_warn(const talus_loader *loader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    send_note(loader->desc->notes, true, format, arguments);
    va_end(arguments);
}

/* Signed heights that are read as unsigned lie near 0 or near 65535. Only the nodata value -32768
 * falls in the middle. */
bool talus_values_look_signed(const float *values, size_t count)
{
    bool low = false, high = false;
    for (size_t i = 0; i < count; i++) {
        if (values[i] > 0x3000 && values[i] < 0xd000 && values[i] != 0x8000)
            return false;
        low |= values[i] > 0 && values[i] < 0x8000;
        high |= values[i] >= 0x8000;
    }
    return low && high;
}

static void replace(float *values, size_t count, float nodata)
{
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] == nodata || fabsf(values[i]) >= NODATA_MAGNITUDE ? NAN : values[i];
}

bool talus_is_customary_nodata(double value)
{
    static const double SENTINELS[] = {-9999, -32767, -32768, -99999, -999999};
    bool customary = fabs(value) >= NODATA_MAGNITUDE;
    for (size_t i = 0; i < TALUS_COUNT(SENTINELS); i++)
        customary |= value == SENTINELS[i];
    return customary;
}

/* Whether the lowest value is a customary nodata value, and far below all the others. */
static bool is_untagged_nodata(const float *values, size_t count, float lowest)
{
    bool customary = lowest < 0 && talus_is_customary_nodata(lowest);
    for (size_t i = 0; customary && i < count; i++)
        customary = !(values[i] > lowest && values[i] < 0.8F * lowest);
    return customary;
}

/* A window cannot tell what lies far below the other heights, and all windows must agree. */
static void replace_customary(float *values, size_t count)
{
    int suspects = 0;
    for (size_t i = 0; i < count; i++)
        suspects |= fabsf(values[i]) >= LEAST_SENTINEL;
    for (size_t i = 0; suspects && i < count; i++)
        if (fabsf(values[i]) >= LEAST_SENTINEL && talus_is_customary_nodata(values[i]))
            values[i] = NAN;
}

void talus_loader_mark_nodata(const talus_loader *loader, float *values, size_t count)
{
    if (loader->desc->has_nodata) {
        const double nodata = loader->desc->nodata;
        replace(values, count, fabs(nodata) < NODATA_MAGNITUDE ? (float)nodata : NAN);
        return;
    }
    if (loader->kept) {
        replace_customary(values, count);
        return;
    }
    talus_range range = talus_range_of(values, count);
    if (range.low <= -NODATA_MAGNITUDE || range.high >= NODATA_MAGNITUDE) {
        replace(values, count, NAN);
        range = talus_range_of(values, count);
    }
    if (is_untagged_nodata(values, count, range.low)) {
        talus_loader_warn(loader,
                          "took %g for nodata, as it lies far below every other height; "
                          "any other nodata= keeps it",
                          range.low);
        replace(values, count, range.low);
    }
}

void talus_loader_scale(const talus_loader *loader, float *values, size_t count)
{
    const double z_scale = loader->desc->z_scale != 0 ? loader->desc->z_scale : 1;
    const double scale = loader->scale * z_scale;
    const double offset = loader->offset * z_scale + loader->desc->z_offset;
    if (scale == 1 && offset == 0)
        return;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(values[i] * scale + offset);
}
