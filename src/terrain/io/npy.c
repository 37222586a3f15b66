/* NumPy's .npy, versions 1 to 3: a Python dictionary that gives the type, order and shape, and then
 * the values. */
#include "terrain/io/formats.h"

#include "math/half.h"
#include "terrain/io/point_terrain.h"
#include "terrain/io/table_layout.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAGIC_SIZE = 6,
    LONGEST_HEADER = 1 << 16,
    BATCH_LINES = 16, /* so that a batch of columns fills whole cache lines of the terrain */
    BATCH_VALUES = 1 << 16
};

typedef struct array {
    char kind;    /* b, i, u, f or c, as NumPy has it */
    size_t bytes; /* of a value, or of the real part of a complex one */
    size_t item_size;
    bool swapped, by_columns;
    size_t rows, columns;
    size_t start; /* of the values in the file */
} array;

/* What follows "'key':" in the dictionary, or an empty text. */
static const char *value_of(const char *header, const char *key)
{
    const char *const at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_type(const talus_loader *loader, const char *text, array *values)
{
    const bool big_endian_host = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    if (*text && strchr("<>|=", *text))
        values->swapped = *text++ == (big_endian_host ? '<' : '>');
    values->kind = *text;
    values->item_size = *text ? strtoul(text + 1, NULL, 10) : 0;
    const size_t bytes = values->bytes = values->item_size / (*text == 'c' ? 2 : 1);
    const bool usual = bytes == 2 || bytes == 4 || bytes == 8;
    if (*text == 'f' || *text == 'c' ? usual || bytes == sizeof(long double)
                                     : *text && strchr("biu", *text) && (usual || bytes == 1))
        return true;
    return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                      "holds %s, not plain numbers; save array.astype(float)",
                      *text == '[' ? "records" : "text, dates or objects");
}

/* Axes of length 1 do not count, as with numpy.squeeze. */
static bool parse_shape(const talus_loader *loader, const char *text, array *values)
{
    size_t sides[2] = {0}, axes = 0;
    for (const char *at = text + (*text == '('); *at >= '0' && *at <= '9';) {
        char *end;
        const unsigned long long side = strtoull(at, &end, 10);
        if (side != 1 && axes++ < 2)
            sides[axes - 1] = side < INT32_MAX ? (size_t)side : INT32_MAX;
        at = end + strspn(end, "L, "); /* Python 2 wrote 3L */
    }
    values->rows = sides[0];
    values->columns = sides[1];
    if (axes == 2 && sides[0] > 0 && sides[1] > 0)
        return true;
    const size_t shown = strspn(text, "(0123456789L, ");
    return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                      "has the shape %.*s), and a terrain has two axes; save one layer of it",
                      shown < 60 ? (int)shown : 60, text);
}

static bool parse_header(const talus_loader *loader, const char *header, array *values)
{
    const char *const type = value_of(header, "descr"), *const shape = value_of(header, "shape");
    const char *const order = value_of(header, "fortran_order");
    if (!*type || *shape != '(' || (*order != 'T' && *order != 'F'))
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "has a damaged NumPy header");
    values->by_columns = *order == 'T';
    return parse_type(loader, type, values) && parse_shape(loader, shape, values);
}

static bool read_header(const talus_loader *loader, array *values)
{
    uint8_t start[MAGIC_SIZE + 2], length[4] = {0};
    if (!talus_loader_read(loader, start, sizeof start))
        return false;
    const int version = start[MAGIC_SIZE];
    if (memcmp(start, "\x93NUMPY", MAGIC_SIZE) != 0)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "was not written by numpy.save");
    if (version < 1 || version > 3)
        return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                          "is version %d of NumPy's format, and Talus reads 1 to 3", version);
    const size_t length_size = version == 1 ? 2 : 4;
    if (!talus_loader_read(loader, length, length_size))
        return false;
    const size_t size = length[0] | (size_t)length[1] << 8;
    if (length[2] || length[3])
        return talus_fail(loader->error, TALUS_ERROR_LIMIT, "has a header of more than %d bytes",
                          LONGEST_HEADER);
    *values = (array){.start = sizeof start + length_size + size};
    char *const header = talus_allocate(size + 1, 1, loader->error);
    const bool read =
        header && talus_loader_read(loader, header, size) && parse_header(loader, header, values);
    free(header);
    return read;
}

static bool check_size(const talus_loader *loader, const array *values)
{
    const size_t count = values->rows * values->columns;
    const size_t stored = (loader->size - values->start) / values->item_size;
    if (stored < count)
        return talus_loader_fail_cut_off(loader);
    if (stored > count)
        talus_loader_warn(loader, "more follows its first array, and is left out");
    return true;
}

#define DECODE(type, convert)                                                                      \
    for (size_t i = 0; i < count; i++) {                                                           \
        type value;                                                                                \
        memcpy(&value, bytes + i * sizeof value, sizeof value);                                    \
        out[i] = convert(value);                                                                   \
    }

static void decode_integers(const array *values, const uint8_t *restrict bytes, size_t count,
                            double *restrict out)
{
    const int type = values->kind == 'i' ? -(int)values->bytes : (int)values->bytes;
    /* clang-format off */
    switch (type) {
    case 1: DECODE(uint8_t, (double)) break;
    case 2: DECODE(uint16_t, (double)) break;
    case 4: DECODE(uint32_t, (double)) break;
    case 8: DECODE(uint64_t, (double)) break;
    case -1: DECODE(int8_t, (double)) break;
    case -2: DECODE(int16_t, (double)) break;
    case -4: DECODE(int32_t, (double)) break;
    default: DECODE(int64_t, (double)) break;
    }
    /* clang-format on */
}

/* A long double is taken to be this machine's, as it is by NumPy. */
static void decode_floats(const array *values, const uint8_t *restrict bytes, size_t count,
                          double *restrict out)
{
    /* clang-format off */
    switch (values->bytes) {
    case 2: DECODE(uint16_t, talus_half_to_float) break;
    case 4: DECODE(float, (double)) break;
    case 8: DECODE(double, (double)) break;
    default: DECODE(long double, (double)) break;
    }
    /* clang-format on */
}

static void swap_bytes(uint8_t *bytes, size_t count, size_t size)
{
    for (; count > 0; count--, bytes += size)
        for (size_t i = 0; i < size / 2; i++) {
            const uint8_t held = bytes[i];
            bytes[i] = bytes[size - 1 - i];
            bytes[size - 1 - i] = held;
        }
}

/* Room for the values of several rows or columns. */
typedef struct batch {
    const array *array;
    uint8_t *bytes;
    double *values;
    size_t capacity;
    bool has_imaginary;
} batch;

/* Reads `count` values from number `first` on, in the file's order. */
static bool read_batch(const talus_loader *loader, batch *part, size_t first, size_t count)
{
    const array *const values = part->array;
    const size_t numbers = values->kind == 'c' ? 2 * count : count;
    talus_stream_seek(loader->stream, (int64_t)(values->start + first * values->item_size),
                      SEEK_SET);
    if (!talus_loader_read(loader, part->bytes, numbers * values->bytes))
        return false;
    if (values->swapped)
        swap_bytes(part->bytes, numbers, values->bytes);
    if (values->kind == 'f' || values->kind == 'c')
        decode_floats(values, part->bytes, numbers, part->values);
    else
        decode_integers(values, part->bytes, numbers, part->values);
    for (size_t i = 0; values->kind == 'c' && i < count; i++) {
        part->has_imaginary |= fabs(part->values[2 * i + 1]) > 0;
        part->values[i] = part->values[2 * i];
    }
    return true;
}

static bool read_one(const talus_loader *loader, batch *part, size_t column, size_t row,
                     double *value)
{
    const array *const values = part->array;
    if (!read_batch(
            loader, part,
            values->by_columns ? column * values->rows + row : row * values->columns + column, 1))
        return false;
    *value = part->values[0];
    return true;
}

static bool read_grid(talus_loader *loader, batch *part)
{
    const array *const values = part->array;
    if (!talus_loader_allow_options(loader, TALUS_KEY_LAYOUT, "an array of heights") ||
        !talus_loader_begin_terrain(loader, (int64_t)values->columns, (int64_t)values->rows))
        return false;
    float *const heights = loader->terrain->heights;
    const size_t length = values->by_columns ? values->rows : values->columns;
    const size_t lines = values->by_columns ? values->columns : values->rows;
    const size_t step = part->capacity / length;
    talus_loader_begin_stage(loader, 0.8);
    for (size_t first = 0; first < lines; first += step) {
        const size_t count = lines - first < step ? lines - first : step;
        if (!talus_loader_report(loader, (double)first / (double)lines) ||
            !read_batch(loader, part, first * length, count * length))
            return false;
        for (size_t i = 0; !values->by_columns && i < count * length; i++)
            heights[first * length + i] = (float)part->values[i];
        for (size_t row = 0; values->by_columns && row < length; row++)
            for (size_t i = 0; i < count; i++)
                heights[row * lines + first + i] = (float)part->values[i * length + row];
    }
    return true;
}

static bool store_point_value(const talus_loader *loader, talus_points *points, size_t column,
                              size_t row, double value)
{
    if (column == TALUS_AXIS_Z)
        points->z[row] = (float)value;
    else if (column < TALUS_AXIS_Z && !(fabs(value) <= TALUS_MAX_COORDINATE))
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "row %zu: x or y is no number, or is beyond 1e12", row);
    else if (column < TALUS_AXIS_Z)
        (column == TALUS_AXIS_X ? points->x : points->y)[row] = value;
    return true;
}

static bool read_point_values(talus_loader *loader, batch *part, talus_points *points)
{
    const array *const values = part->array;
    const size_t total = values->rows * (values->by_columns ? TALUS_AXES : values->columns);
    const size_t length = values->by_columns ? values->rows : values->columns;
    talus_loader_begin_stage(loader, 0.35);
    for (size_t first = 0; first < total; first += part->capacity) {
        const size_t count = total - first < part->capacity ? total - first : part->capacity;
        if (!talus_loader_report(loader, (double)first / (double)total) ||
            !read_batch(loader, part, first, count))
            return false;
        for (size_t i = 0; i < count; i++) {
            const size_t line = (first + i) / length, place = (first + i) % length;
            if (!store_point_value(loader, points, values->by_columns ? line : place,
                                   values->by_columns ? place : line, part->values[i]))
                return false;
        }
    }
    return true;
}

static bool read_points(talus_loader *loader, batch *part)
{
    if (part->array->columns < TALUS_AXES)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "has too few columns for x, y and z");
    talus_loader_note(loader, "took its first three columns as x, y, z");
    talus_point_file file = {.has_rows = true};
    bool read = talus_point_file_allocate(&file, part->array->rows, loader->error);
    for (size_t row = 0; read && row < part->array->rows; row++)
        talus_point_file_add(&file, (talus_vec3){0}, row);
    read = read && read_point_values(loader, part, &file.points) &&
           talus_point_file_to_terrain(loader, &file);
    talus_point_file_release(&file);
    return read;
}

/* Only a tall, narrow array may be points. */
static bool find_layout(const talus_loader *loader, batch *part, talus_layout *layout)
{
    const array *const values = part->array;
    *layout = loader->options.layout;
    if (*layout != TALUS_LAYOUT_AUTO)
        return true;
    *layout = TALUS_LAYOUT_GRID;
    if (values->columns < TALUS_AXES || values->columns > TALUS_MOST_POINT_COLUMNS ||
        values->rows < 4 * values->columns)
        return true;
    talus_table_sample sample = {.columns = values->columns};
    const size_t drawn = values->rows < TALUS_SAMPLED_ROWS ? values->rows : TALUS_SAMPLED_ROWS;
    for (size_t i = 0; i < drawn; i++) {
        const size_t row =
            drawn == values->rows ? i : talus_random_bits(&sample.random) % values->rows;
        double *const drawn_values = talus_table_sample_row(&sample);
        for (size_t column = 0; column < values->columns; column++)
            if (!read_one(loader, part, column, row, &drawn_values[column]))
                return false;
    }
    sample.rows = values->rows;
    *layout = talus_table_layout(&sample);
    return *layout != TALUS_LAYOUT_AUTO || talus_table_refuse_ambiguous(&sample, loader->error);
}

bool talus_npy_read(talus_loader *loader)
{
    array values;
    if (!talus_loader_allow_options(loader, TALUS_POINT_KEYS, "a NumPy array") ||
        !read_header(loader, &values) || !check_size(loader, &values))
        return false;
    if (values.rows == TALUS_AXES && values.columns > TALUS_MOST_POINT_COLUMNS &&
        loader->options.layout == TALUS_LAYOUT_AUTO)
        talus_loader_warn(loader, "took its 3 rows as heights: if they are x, y and z, save its "
                                  "transpose; layout=grid says that they are not");
    const size_t length = values.by_columns ? values.rows : values.columns;
    const size_t wanted = length <= TALUS_MAX_SIDE ? BATCH_LINES * length : 0;
    batch part = {.array = &values, .capacity = wanted > BATCH_VALUES ? wanted : BATCH_VALUES};
    part.bytes = talus_allocate(part.capacity, values.item_size, loader->error);
    part.values = talus_allocate(part.capacity, 2 * sizeof *part.values, loader->error);
    talus_layout layout;
    const bool read = part.bytes && part.values && find_layout(loader, &part, &layout) &&
                      (layout == TALUS_LAYOUT_GRID ? read_grid : read_points)(loader, &part);
    if (read && part.has_imaginary)
        talus_loader_warn(loader, "its numbers are complex: took their real parts");
    free(part.bytes);
    free(part.values);
    return read;
}
