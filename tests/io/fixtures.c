#include "io/fixtures.h"

#include "util/file.h"

static void collect_note(void *user, bool warning, const char *text)
{
    messages *const said = user;
    char *const all = warning ? said->warnings : said->notes;
    snprintf(all + strlen(all), sizeof said->notes - strlen(all), "%s\n", text);
}

talus_terrain *try_load_with(talus_load_desc desc, const talus_load_options *options,
                             messages *said, talus_error *error)
{
    if (said) {
        *said = (messages){0};
        desc.notes = (talus_notes){collect_note, said};
    }
    return talus_terrain_load_with(&desc, options, error);
}

talus_terrain *try_load(talus_load_desc desc, messages *said, talus_error *error)
{
    return try_load_with(desc, NULL, said, error);
}

talus_terrain *load(talus_load_desc desc, messages *said)
{
    messages unexpected = {0};
    talus_error error;
    talus_terrain *const terrain = try_load(desc, said ? said : &unexpected, &error);
    require(terrain, "%s", error.message);
    require(!unexpected.warnings[0], "%s: %s", desc.path, unexpected.warnings);
    return terrain;
}

void assert_says(const char *text, const char *words)
{
    require(strstr(text, words), "no \"%s\" in: %s", words, text);
}

void assert_refused(talus_load_desc desc, talus_status code, const char *words)
{
    talus_error error;
    require(!try_load(desc, NULL, &error), "%s loaded, for all of \"%s\"", desc.path, words);
    assert_says(error.message, desc.path);
    assert_says(error.message, words);
    require(error.code == code, "code %d for %s", error.code, error.message);
}

int asymmetric(int column, int row)
{
    return column * column + 9 * row + column * row % 3;
}

void assert_asymmetric(talus_terrain *terrain, int width, int height, double scale, double offset)
{
    assert_int_equal(terrain->width, width);
    assert_int_equal(terrain->height, height);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            const double expected = scale * asymmetric(column, row) + offset;
            assert_near(talus_sample(terrain, column, row), expected, fabs(expected) * 2e-7);
        }
    talus_terrain_destroy(terrain);
}

bool same_heights(const talus_terrain *a, const talus_terrain *b)
{
    bool same = a->width == b->width && a->height == b->height;
    for (size_t i = 0; same && i < talus_sample_count(a); i++)
        same = a->heights[i] == b->heights[i];
    return same;
}

void assert_cuts_are_noticed(talus_load_desc desc, size_t stride, bool may_warn)
{
    messages said;
    talus_terrain *const whole = load(desc, &said);
    size_t size;
    char *const bytes = talus_file_read(desc.path, SIZE_MAX - 1, &size, NULL);
    require(bytes, "cannot read %s", desc.path);
#ifdef _WIN32 /* Wine is slow to open files */
    stride *= 13;
#endif
    for (size_t length = 0; length < size; length += stride) {
        remove(desc.path);
        write_file(desc.path, bytes, length);
        talus_error error = {0};
        talus_terrain *const cut = try_load(desc, &said, &error);
        if (cut)
            require((same_heights(cut, whole) && cut->cell_x == whole->cell_x) ||
                        (may_warn && strstr(said.warnings, "cut off")),
                    "%s loaded with %zu of its %zu bytes", desc.path, length, size);
        else
            assert_says(error.message, desc.path);
        talus_terrain_destroy(cut);
    }
    write_file(desc.path, bytes, size);
    free(bytes);
    talus_terrain_destroy(whole);
}

typedef struct listener {
    int reports, patience;
    double fraction;
} listener;

static bool listen_a_while(void *user, double fraction)
{
    listener *const ear = user;
    require(fraction >= ear->fraction - 1e-9 && fraction <= 1, "%g after %g", fraction,
            ear->fraction);
    ear->fraction = fraction;
    return ear->reports++ != ear->patience;
}

void assert_cancellable(talus_load_desc desc, int fewest_reports)
{
    listener ear = {.patience = -1};
    desc.progress = (talus_progress){listen_a_while, &ear};
    talus_terrain_destroy(load(desc, NULL));
    assert_near(ear.fraction, 1, 0);
    const int reports = ear.reports;
    assert_true(reports >= fewest_reports);
    for (int patience = 0; patience < reports; patience += 1 + patience / 4) {
        ear = (listener){.patience = patience};
        assert_refused(desc, TALUS_ERROR_CANCELLED, "cancelled");
        assert_int_equal(ear.reports, patience + 1);
    }
}

void write_text(const char *path, const char *text)
{
    remove(path); /* some file systems flush a file that is overwritten */
    write_file(path, text, strlen(text));
}

static uint8_t *put_big_endian(uint8_t *at, uint32_t value)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        *at++ = (uint8_t)(value >> shift);
    return at;
}

static uint8_t *put_chunk(uint8_t *at, const char *name, const uint8_t *data, size_t size)
{
    at = put_big_endian(at, (uint32_t)size);
    uint32_t check = UINT32_MAX;
    for (size_t i = 0; i < 4 + size; i++) {
        check ^= *at++ = i < 4 ? (uint8_t)name[i] : data[i - 4];
        for (int bit = 0; bit < 8; bit++)
            check = check >> 1 ^ (check & 1 ? 0xedb88320 : 0);
    }
    return put_big_endian(at, ~check);
}

/* Each row is a stored deflate block. */
static size_t pack_rows(png_desc desc, uint8_t *out)
{
    uint8_t *at = out;
    *at++ = 0x78;
    *at++ = 0x01;
    const size_t size = desc.row_size + 1;
    uint32_t sum = 1, sums = 0;
    for (int row = 0; row < desc.height && desc.rows; row++) {
        const uint8_t head[] = {row == desc.height - 1, (uint8_t)size, (uint8_t)(size >> 8),
                                (uint8_t)~size, (uint8_t)(~size >> 8)};
        at = (uint8_t *)memcpy(at, head, sizeof head) + sizeof head;
        for (size_t i = 0; i < size; i++) {
            *at = i == 0 ? 0 : desc.rows[(size_t)row * desc.row_size + i - 1];
            sum = (sum + *at++) % 65521;
            sums = (sums + sum) % 65521;
        }
    }
    return (size_t)(put_big_endian(at, sums << 16 | sum) - out);
}

void write_png(const char *path, png_desc desc)
{
    const size_t room = (desc.row_size + 6) * (size_t)desc.height + 2048;
    uint8_t *const file = talus_allocate(2, room, NULL);
    require(file, "no memory");
    uint8_t header[13] = {[8] = (uint8_t)desc.depth, (uint8_t)desc.colour_type};
    put_big_endian(put_big_endian(header, (uint32_t)desc.width), (uint32_t)desc.height);
    uint8_t *at = put_big_endian(put_big_endian(file, 0x89504e47), 0x0d0a1a0a);
    at = put_chunk(at, "IHDR", header, sizeof header);
    if (desc.palette)
        at = put_chunk(at, "PLTE", desc.palette, desc.palette_size);
    if (desc.alphas)
        at = put_chunk(at, "tRNS", desc.alphas, desc.alphas_size);
    at = put_chunk(at, "IDAT", file + room, pack_rows(desc, file + room));
    at = put_chunk(at, "IEND", header, 0);
    write_file(path, file, (size_t)(at - file));
    free(file);
}
