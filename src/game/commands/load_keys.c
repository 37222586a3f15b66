#include "game/commands/load_keys.h"

#include "game/words.h"
#include "util/error.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static const number_range SCALES = {-1e12, 1e12, false};

static bool read_cell(void *values, const char *value, talus_error *error)
{
    load_request *const request = values;
    double cell[2];
    if (!word_to_pair(value, ',', (number_range){TALUS_MIN_CELL, TALUS_MAX_CELL, false}, cell,
                      error))
        return false;
    request->desc.cell_x = cell[0];
    request->desc.cell_y = cell[1];
    return true;
}

static bool read_z_scale(void *values, const char *value, talus_error *error)
{
    load_request *const request = values;
    return word_to_number(value, SCALES, &request->desc.z_scale, error) &&
           (request->desc.z_scale != 0 ||
            talus_fail(error, TALUS_ERROR_ARGUMENT, "0 would leave no heights"));
}

static bool read_z_offset(void *values, const char *value, talus_error *error)
{
    load_request *const request = values;
    return word_to_number(value, SCALES, &request->desc.z_offset, error);
}

static bool read_nodata(void *values, const char *value, talus_error *error)
{
    load_request *const request = values;
    request->desc.has_nodata = true;
    return word_to_number(value, (number_range){-DBL_MAX, DBL_MAX, false}, &request->desc.nodata,
                          error);
}

static bool read_grid(void *values, const char *value, talus_error *error)
{
    load_request *const request = values;
    double side; /* the library states the upper limit */
    if (!word_to_number(value, (number_range){2, 1e9, true}, &side, error))
        return false;
    request->desc.grid = (int)side;
    return true;
}

static bool read_four(const char *value, number_range range, double numbers[4], talus_error *error)
{
    for (int i = 0; i < 4; i++) {
        char word[64];
        const size_t length = strcspn(value, ",");
        if (length >= sizeof word || (value[length] == ',') != (i < 3))
            return talus_fail(error, TALUS_ERROR_ARGUMENT,
                              "takes four numbers, with commas and no spaces between them");
        snprintf(word, sizeof word, "%.*s", (int)length, value);
        if (!word_to_number(word, range, &numbers[i], error))
            return false;
        value += length + (i < 3);
    }
    return true;
}

static bool read_bbox(void *values, const char *value, talus_error *error)
{
    load_request *const request = values;
    double edges[4];
    if (!read_four(value, (number_range){-360, 360, false}, edges, error))
        return false;
    request->options.bbox = (talus_degree_bounds){edges[0], edges[1], edges[2], edges[3]};
    return edges[1] < edges[3] ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "its south must lie below its north");
}

static bool read_window(void *values, const char *value, talus_error *error)
{
    load_request *const request = values;
    double at[4];
    if (!read_four(value, (number_range){0, 1e9, true}, at, error))
        return false;
    request->options.window = (talus_region){(int)at[0], (int)at[1], (int)at[2], (int)at[3]};
    return (at[2] >= 2 && at[3] >= 2) ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "its width and height must be 2 or more");
}

static bool read_crs(void *values, const char *value, talus_error *error)
{
    load_request *const request = values;
    const bool bare = !value[strspn(value, "0123456789")];
    snprintf(request->crs, sizeof request->crs, "%s%.50s", bare ? "EPSG:" : "", value);
    return *value || talus_fail(error, TALUS_ERROR_ARGUMENT, "takes a code such as EPSG:32612");
}

static const choice BIT_DEPTHS[] = {{"8", 8}, {"16", 16}, {"32", 32}, {0}};
static const choice ENDIANS[] = {{"little", TALUS_ENDIAN_LITTLE}, {"big", TALUS_ENDIAN_BIG}, {0}};
static const choice ENCODINGS[] = {{"grey", TALUS_ENCODING_GREY},
                                   {"terrain-rgb", TALUS_ENCODING_TERRAIN_RGB},
                                   {"terrarium", TALUS_ENCODING_TERRARIUM},
                                   {0}};
static const choice UNITS[] = {
    {"degrees", TALUS_UNITS_DEGREES}, {"metres", TALUS_UNITS_METRES}, {0}};
static const choice LAYOUTS[] = {{"points", TALUS_LAYOUT_POINTS}, {"grid", TALUS_LAYOUT_GRID}, {0}};
static const choice STRAYS[] = {
    {"warn", TALUS_STRAYS_WARN}, {"keep", TALUS_STRAYS_KEEP}, {"drop", TALUS_STRAYS_DROP}, {0}};
static const choice PAGING_MODES[] = {
    {"auto", TALUS_PAGING_AUTO}, {"on", TALUS_PAGING_ON}, {"off", TALUS_PAGING_OFF}, {0}};

const command_key LOAD_KEYS[] = {
    {"cell", "The distance between samples", KEY_READ("DX[,DY]", read_cell)},
    {"zscale", "Multiply the heights; 0.3048 turns feet into metres", KEY_READ("K", read_z_scale)},
    {"zoffset", "Add to the heights, after zscale", KEY_READ("K", read_z_offset)},
    {"nodata", "The file's value for no data, before any scale", KEY_READ("V", read_nodata)},
    {"bbox", "Only that part, in degrees", KEY_READ("W,S,E,N", read_bbox)},
    {"window", "Only that part, in samples from the north-west",
     KEY_READ("COLUMN,ROW,WIDTH,HEIGHT", read_window)},
    {"crs", "Reproject; for a file with no coordinate system, say which it has",
     KEY_READ("EPSG:N", read_crs)},
    {"paged", "Read on demand; auto pages what would not fit in memory",
     KEY_CHOICE(PAGING_MODES, load_request, paging.mode)},
    {"bits", "RAW: the size of a sample; 32 is floating point",
     KEY_CHOICE(BIT_DEPTHS, load_request, desc.bits)},
    {"endian", "RAW: the byte order; little by default",
     KEY_CHOICE(ENDIANS, load_request, desc.endian)},
    {"encoding", "Images: how a colour gives a height",
     KEY_CHOICE(ENCODINGS, load_request, desc.encoding)},
    {"units", "What x and y are, where the file does not say",
     KEY_CHOICE(UNITS, load_request, desc.units)},
    {"grid", "Scattered points: samples along the longer side", KEY_READ("N", read_grid)},
    {"layout", "Tables: whether a row is a point, or a row of heights",
     KEY_CHOICE(LAYOUTS, load_request, options.layout)},
    {"strays", "Points: what becomes of those far from all the others",
     KEY_CHOICE(STRAYS, load_request, options.strays)},
    {0},
};
