#include "terrain/io/reading.h"

#include "math/scalar.h"
#include "terrain/voids.h"
#include "util/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

/* Files of floats mark voids with the likes of -FLT_MAX, and often forget to say so. */
static const float NEVER_A_HEIGHT = 1e30F;

bool talus_reading_accept(const talus_reading *reading, unsigned keys, const char *kind)
{
    const talus_load_desc *const desc = reading->desc;
    const struct {
        bool given;
        talus_load_key key;
        const char *name, *owners;
    } options[] = {
        {desc->width != 0, TALUS_KEY_LAYOUT, "a size", "RAW files"},
        {desc->bits != 0, TALUS_KEY_LAYOUT, "bits=", "RAW files"},
        {desc->endian != TALUS_ENDIAN_AUTO, TALUS_KEY_LAYOUT, "endian=", "RAW files"},
        {desc->encoding != TALUS_ENCODING_AUTO, TALUS_KEY_ENCODING, "encoding=", "pictures"},
        {desc->units != TALUS_UNITS_AUTO, TALUS_KEY_UNITS, "units=", "files with coordinates"},
        {desc->grid != 0, TALUS_KEY_GRID, "grid=", "scattered points"},
    };
    for (size_t i = 0; i < TALUS_COUNT(options); i++)
        if (options[i].given && !(keys & options[i].key))
            return talus_fail(reading->error, TALUS_ERROR_ARGUMENT,
                              "%s is only for %s, and this is %s", options[i].name,
                              options[i].owners, kind);
    return true;
}

bool talus_reading_begin(talus_reading *reading, int64_t width, int64_t height)
{
    reading->terrain = talus_terrain_begin(width, height, reading->error);
    return reading->terrain != NULL;
}

bool talus_reading_report(const talus_reading *reading, double fraction)
{
    const double span = reading->stage_to - reading->stage_from;
    return talus_progress_report(reading->desc->progress,
                                 reading->stage_from + span * talus_clamp(fraction, 0, 1),
                                 reading->error);
}

static bool hear_stage(void *reading, double fraction)
{
    return talus_reading_report(reading, fraction);
}

talus_progress talus_reading_stage(talus_reading *reading, double to)
{
    reading->stage_from = reading->stage_to;
    reading->stage_to = to;
    return (talus_progress){hear_stage, reading};
}

bool talus_reading_bytes(const talus_reading *reading, void *bytes, size_t size)
{
    if (fread(bytes, 1, size, reading->stream) == size)
        return true;
    if (ferror(reading->stream))
        return talus_fail(reading->error, TALUS_ERROR_FILE, "%s", strerror(errno));
    return talus_reading_cut_off(reading);
}

bool talus_reading_ends_with_line_end(const talus_reading *reading)
{
    talus_stream_seek(reading->stream, -1, SEEK_END);
    const int last = getc(reading->stream);
    return last == '\n' || last == '\r';
}

__attribute__((format(printf, 3, 0))) static void tell(talus_notes notes, bool warning,
                                                       const char *format, va_list arguments)
{
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    if (notes.note)
        notes.note(notes.user, warning, text);
}

void talus_reading_note(const talus_reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(reading->desc->notes, false, format, arguments);
    va_end(arguments);
}

void talus_reading_warn(const talus_reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(reading->desc->notes, true, format, arguments);
    va_end(arguments);
}

static void replace(float *values, size_t count, float nodata)
{
    for (size_t i = 0; i < count; i++)
        values[i] = values[i] == nodata || fabsf(values[i]) >= NEVER_A_HEIGHT ? NAN : values[i];
}

/* Whether the lowest value is a customary mark for a void, and far below all the others. */
static bool is_untagged_nodata(const float *values, size_t count, float lowest)
{
    static const float MARKS[] = {-9999, -32767, -32768, -99999, -999999};
    bool customary = false;
    for (size_t i = 0; i < TALUS_COUNT(MARKS); i++)
        customary |= lowest == MARKS[i];
    for (size_t i = 0; customary && i < count; i++)
        customary = !(values[i] > lowest && values[i] < 0.8F * lowest);
    return customary;
}

void talus_reading_mark_nodata(const talus_reading *reading, float *values, size_t count)
{
    if (reading->desc->has_nodata) {
        const double nodata = reading->desc->nodata;
        replace(values, count, fabs(nodata) < NEVER_A_HEIGHT ? (float)nodata : NAN);
        return;
    }
    talus_range range = talus_range_of(values, count);
    if (range.low <= -NEVER_A_HEIGHT || range.high >= NEVER_A_HEIGHT) {
        replace(values, count, NAN);
        range = talus_range_of(values, count);
    }
    if (is_untagged_nodata(values, count, range.low)) {
        talus_reading_warn(reading,
                           "took %g for nodata, as it lies far below every other height; "
                           "any other nodata= keeps it",
                           range.low);
        replace(values, count, range.low);
    }
}
