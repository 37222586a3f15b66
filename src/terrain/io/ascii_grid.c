/* The heights of an ASCII grid. A row may run over several lines, so only their count is certain.
 */
#include "terrain/io/ascii_grid.h"

#include "terrain/io/raster.h"
#include "terrain/io/units.h"

#include <inttypes.h>
#include <math.h>

typedef struct reader {
    talus_loader *loader;
    talus_lines lines;
    talus_grid_header header;
    talus_marks marks;
    size_t count, line_count;    /* of the heights so far, and of their lines */
    size_t first_length;         /* how many the first line has */
    size_t odd_line, odd_length; /* the first line that has not one row of them, or 0 */
} reader;

static bool read_line(reader *state, const char *line)
{
    float *const heights = state->loader->terrain ? state->loader->terrain->heights : NULL;
    const size_t wanted = heights ? talus_sample_count(state->loader->terrain) : 0;
    for (talus_field field; talus_field_next(&line, ' ', &field); state->count++) {
        float height;
        const char *const fault = talus_field_height(field, &state->marks, &height);
        if (fault && !(isnan(height) && talus_field_is(field, state->header.nodata_word))) {
            char text[64];
            snprintf(text, sizeof text, "%.*s", (int)field.length, field.text);
            return talus_lines_refuse(&state->lines, text, fault, state->loader->error);
        }
        if (state->count < wanted)
            heights[state->count] = height == state->header.nodata ? NAN : height;
    }
    return true;
}

static bool read_heights(reader *state, const char *line)
{
    for (size_t before = 0; line; line = talus_lines_next(&state->lines)) {
        if (talus_line_is_comment(line))
            continue;
        if (!read_line(state, line))
            return false;
        if (state->lines.continues)
            continue;
        const size_t length = state->count - before;
        before = state->count;
        if (state->line_count++ == 0)
            state->first_length = length;
        if (!state->odd_line && length != (size_t)state->header.width) {
            state->odd_line = state->lines.number;
            state->odd_length = length;
        }
    }
    return !state->lines.failed;
}

static bool check_count(const reader *state)
{
    const talus_loader *const loader = state->loader;
    const size_t width = (size_t)state->header.width, height = (size_t)state->header.height;
    const bool row_to_a_line = state->line_count == height || state->first_length == width;
    char odd[96] = "";
    if (state->odd_line && row_to_a_line)
        snprintf(odd, sizeof odd, "; line %zu has %zu", state->odd_line, state->odd_length);
    if (state->count != width * height)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "has %zu values, but its header calls for %zu (%zux%zu)%s%s",
                          state->count, width * height, width, height, odd,
                          state->count < width * height ? "; is it cut off?" : "");
    if (state->odd_line && state->line_count == height)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "its rows should have %zu values each%s", width, odd);
    if (state->odd_line && state->line_count == width && state->first_length == height)
        talus_loader_warn(loader, "it has %zu lines of %zu values: are ncols and nrows swapped?",
                          width, height);
    if (state->lines.unfinished)
        talus_loader_warn(loader, "its last line has no line end: is the file cut off?");
    talus_marks_check(&state->marks, loader);
    return true;
}

/* A header that claims more than the file can hold gets no memory. Counting then refuses it. */
static bool begin_terrain(const reader *state)
{
    const int64_t width = state->header.width, height = state->header.height;
    return talus_terrain_size_fits(width, height, state->loader->error) &&
           ((size_t)(width * height) > state->loader->size ||
            talus_loader_begin_terrain(state->loader, width, height));
}

static bool place(talus_loader *loader, const talus_grid_header *header,
                  const talus_sidecars *sidecars)
{
    const bool has_sidecars =
        sidecars->text[TALUS_SIDECAR_PRJ] || sidecars->text[TALUS_SIDECAR_AUX_XML];
    if (has_sidecars && talus_raster_supports(TALUS_FORMAT_ASCII_GRID))
        return talus_raster_place(loader, header->transform, sidecars);
    if (has_sidecars)
        talus_loader_warn(loader, "its .prj or .aux.xml is not used: that takes GDAL");
    return talus_loader_place_without_crs(loader, header->transform, header->units);
}

bool talus_ascii_grid_read(talus_loader *loader, const talus_sidecars *sidecars)
{
    reader state = {.loader = loader};
    const char *line;
    talus_loader_begin_stage(loader, 0.8);
    bool read = talus_lines_open(&state.lines, loader);
    state.lines.split_long = true;
    read =
        read &&
        talus_loader_allow_options(
            loader,
            TALUS_KEY_UNITS | (loader->options.layout == TALUS_LAYOUT_GRID ? TALUS_KEY_LAYOUT : 0) |
                (loader->desc->encoding == TALUS_ENCODING_GREY ? TALUS_KEY_ENCODING : 0),
            "an ASCII grid") &&
        talus_grid_header_read(&state.lines, &state.header, &line) && begin_terrain(&state) &&
        (loader->survey || (read_heights(&state, line) && check_count(&state))) &&
        place(loader, &state.header, sidecars);
    loader->header_only = loader->survey != NULL;
    talus_lines_close(&state.lines);
    if (read && state.header.multiplier != 1) {
        loader->scale *= state.header.multiplier;
        talus_loader_note(loader, "applied its multiplier of %g", state.header.multiplier);
    }
    return read;
}
