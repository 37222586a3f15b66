/* The files of expected.tsv in the folder that TALUS_REAL_DATA names. Without it, this is skipped.
 */
#include "io/fixtures.h"

enum { FILE_NAME, KEYS, WIDTH, HEIGHT, MIN, MAX, VOIDS, CELL_X, CELL_Y, NOTE, COLUMNS };

typedef struct table_run {
    const char *folder;
    int skipped_rows; /* that need GDAL, in a build without it */
} table_run;

static void check_figure(const char *path, const char *expected, double actual, double tolerance)
{
    require(!*expected || fabs(actual - strtod(expected, NULL)) <= tolerance, "%s: %.9g, not %s",
            path, actual, expected);
}

static void check_terrain(const talus_terrain *terrain, const char *path, char **row)
{
    check_figure(path, row[WIDTH], terrain->width, 0);
    check_figure(path, row[HEIGHT], terrain->height, 0);
    check_figure(path, row[VOIDS], (double)terrain->void_count, 0);
    check_figure(path, row[CELL_X], terrain->cell_x, 0.006);
    check_figure(path, row[CELL_Y], terrain->cell_y, 0.006);
    /* A grid over scattered points stays within their range, and comes near both its ends. */
    const double low = strtod(row[MIN], NULL), high = strtod(row[MAX], NULL);
    const double slack = *row[WIDTH] ? 1e-3 : 0.05 * (high - low);
    check_figure(path, row[MIN], terrain->min, slack);
    check_figure(path, row[MAX], terrain->max, slack);
    assert_true(terrain->min >= low - 1e-3 && terrain->max <= high + 1e-3);
}

/* A row with no heights is an image, whose note reads "colour for FILE". */
static void check_row(table_run *run, char **row)
{
    const char *const folder = run->folder;
    char path[8192], image_path[8192];
    const bool is_image = !*row[MIN];
    const char *const name = is_image ? row[NOTE] + strlen("colour for ") : row[FILE_NAME];
    snprintf(path, sizeof path, "%s/%.*s", folder, (int)strcspn(name, ",\n"), name);
    snprintf(image_path, sizeof image_path, "%s/%s", folder, row[FILE_NAME]);
    talus_load_desc desc = {.path = path};
    if (strncmp(row[KEYS], "cell=", 5) == 0) {
        char *comma;
        desc.cell_x = strtod(row[KEYS] + 5, &comma);
        desc.cell_y = strtod(comma + 1, NULL);
    }
    messages said;
    talus_error error;
    talus_terrain *const terrain = try_load(desc, &said, &error);
    if (!terrain && error.code == TALUS_ERROR_UNSUPPORTED && !GDAL_SONAME[0]) {
        run->skipped_rows++;
        return;
    }
    require(terrain, "%s", error.message);
    require(!said.warnings[0] || !*row[WIDTH], "%s: %s", path, said.warnings);
    if (is_image) {
        talus_drape drape;
        require(talus_drape_load(&drape, image_path, terrain, &error), "%s", error.message);
        assert_true((drape.east > drape.west) == talus_terrain_transform(terrain, NULL));
        talus_image_release(&drape.image);
    } else {
        check_terrain(terrain, path, row);
    }
    talus_terrain_destroy(terrain);
}

static void every_row_comes_out_right(void **state)
{
    table_run *const run = *state;
    char line[4096];
    snprintf(line, sizeof line, "%s/expected.tsv", run->folder);
    FILE *const table = fopen(line, "r");
    require(table, "cannot read %s", line);
    int rows = 0;
    while (fgets(line, sizeof line, table)) {
        char *row[COLUMNS], *rest = line;
        for (int i = 0; i < COLUMNS; i++) {
            require(rest, "row %d is short", rows);
            row[i] = rest;
            rest = strchr(rest, '\t');
            if (rest)
                *rest++ = 0;
        }
        if (rows++ > 0)
            check_row(run, row);
    }
    fclose(table);
    assert_true(rows > 1);
}

int main(void)
{
    table_run run = {.folder = getenv("TALUS_REAL_DATA")};
    if (!run.folder || !*run.folder)
        return skipped("TALUS_REAL_DATA names no folder");
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(every_row_comes_out_right, &run)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures == 0 && run.skipped_rows > 0 ? skipped("some files need GDAL") : failures;
}
