#include "game/commands/load_keys.h"

#include "game/words.h"
#include "util/error.h"

#include <float.h>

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

const command_key LOAD_KEYS[] = {
    {"cell", "The distance between samples", KEY_READ("DX[,DY]", read_cell)},
    {"zscale", "Multiply the heights; 0.3048 turns feet into metres", KEY_READ("K", read_z_scale)},
    {"zoffset", "Add to the heights, after zscale", KEY_READ("K", read_z_offset)},
    {"nodata", "The file's value for no data, before any scale", KEY_READ("V", read_nodata)},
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
