/* The index as a stored file. */
#include "paging/with_gaps.h"

#include "support/test_source.h"
#include "terrain/paging/paged.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/job.h"

typedef struct folder {
    int files;
    char path[300];
} folder;

static void count_file(void *user, const char *name)
{
    folder *const found = user;
    if (name[strlen(name) - 1] != '/') {
        found->files++;
        snprintf(found->path, sizeof found->path, "index/%s", name);
    }
}

static folder list_index(void)
{
    folder found = {0};
    talus_folder_list("index", count_file, &found);
    return found;
}

static int set_up(void **state)
{
    while (list_index().files > 0)
        talus_path_remove(list_index().path);
    talus_random random = {8};
    *state = terrain_with_gaps(&random, 1200, 530);
    return 0;
}

static int tear_down(void **state)
{
    talus_terrain_destroy(*state);
    return 0;
}

static uint64_t hash_of_index(void)
{
    size_t size;
    char *const bytes = talus_file_read(list_index().path, SIZE_MAX, &size, NULL);
    const uint64_t hash = talus_hash(0, bytes, size);
    free(bytes);
    return hash;
}

static bool load_builds(test_source *source)
{
    talus_paged *const paged = page_source(source);
    const talus_paged_info info = talus_paged_describe(paged);
    assert_true(info.index_is_stored);
    assert_true(info.index_bytes <= talus_sample_count(source->terrain) / 4);
    talus_paged_destroy(paged);
    return info.index_was_built;
}

static void it_is_kept_until_the_source_changes(void **state)
{
    test_source source = {*state, .name = "a"};
    assert_true(load_builds(&source));
    assert_false(load_builds(&source));
    source.version++;
    assert_true(load_builds(&source));
    assert_false(load_builds(&source));
    assert_int_equal(list_index().files, 1);
}

static void flip_byte(uint64_t offset)
{
    FILE *const file = talus_stream_open(list_index().path, "r+b");
    uint8_t byte = 0;
    assert_true(talus_stream_read_at(file, &byte, 1, offset));
    byte ^= 4;
    assert_true(talus_stream_write_at(file, &byte, 1, offset));
    fclose(file);
}

static void damage_anywhere_is_mended(void **state)
{
    test_source source = {*state, .name = "a"};
    load_builds(&source);
    const uint64_t sound = hash_of_index();
    talus_file_status status;
    assert_true(talus_path_status(list_index().path, &status));
    const uint64_t offsets[] = {0, 8, 40, 1000, status.size / 2, status.size - 1};
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
        flip_byte(offsets[i]);
        talus_paged *const paged = page_source(&source);
        const talus_paged_info info = talus_paged_describe(paged);
        for (int level = TALUS_FIRST_INDEXED; level < info.levels; level++)
            talus_terrain_destroy(
                talus_paged_read(paged, level, talus_paged_level(paged, level), NULL, NULL));
        assert_int_equal(talus_paged_next_failure(paged, NULL), !info.index_was_built);
        talus_paged_destroy(paged);
        assert_true(hash_of_index() == sound);
    }
    write_file(list_index().path, "TALUSIDX", 8);
    assert_true(load_builds(&source));
    assert_true(hash_of_index() == sound);
}

typedef struct attempt {
    test_source source;
    talus_compute compute;
    const char *folder;
    bool cancels;
    int files_meanwhile;
    char warning[2000];
    talus_paged *paged;
    talus_error error;
} attempt;

static bool report(void *user, double fraction)
{
    attempt *const job = user;
    (void)fraction;
    if (job->cancels)
        job->files_meanwhile += list_index().files;
    return !job->cancels || job->source.reads == 0;
}

static void keep_warning(void *user, bool warning, const char *text)
{
    attempt *const job = user;
    if (warning)
        snprintf(job->warning, sizeof job->warning, "%s", text);
}

static void try_paging(void *user)
{
    attempt *const job = user;
    const talus_height_source heights = height_source_of(&job->source);
    const talus_paging paging = {sizeof paging, .index_folder = job->folder};
    const talus_paged_desc desc = {sizeof desc,  &heights,      &paging,
                                   job->compute, {report, job}, {keep_warning, job}};
    job->paged = talus_paged_create(&desc, &job->error);
}

static void an_unfinished_index_has_no_file(void **state)
{
    attempt cancelled = {{*state, "a", .most_delay_us = 50000}, .folder = "index", .cancels = true};
    attempt failed = {{*state, "a", .failing = {700, 500, 1, 1}, .fails = true}, .folder = "index"};
    try_paging(&cancelled);
    try_paging(&failed);
    assert_true(!cancelled.paged && cancelled.error.code == TALUS_ERROR_CANCELLED);
    assert_true(!failed.paged && failed.error.code == TALUS_ERROR_FILE);
    assert_int_equal(cancelled.source.releases + failed.source.releases, 2);
    assert_int_equal(list_index().files, 0);
#ifndef _WIN32 /* where a file that is to vanish is still listed */
    assert_int_equal(cancelled.files_meanwhile, 0);
#endif
}

static void two_builders_at_once_write_the_same(void **state)
{
    test_source alone = {*state, .name = "a"};
    load_builds(&alone);
    const uint64_t expected = hash_of_index();
    talus_path_remove(list_index().path);
    attempt first = {{*state, "a", .most_delay_us = 5000}, {1, true}, .folder = "index"};
    attempt second = {{*state, "a", .most_delay_us = 5000}, {3, true}, .folder = "index"};
    talus_job *const other = talus_job_start(try_paging, &first, NULL);
    try_paging(&second);
    talus_job_join(other);
    assert_true(talus_paged_describe(first.paged).index_is_stored);
    assert_true(talus_paged_describe(second.paged).index_is_stored);
    assert_true(list_index().files == 1 && hash_of_index() == expected);
    talus_paged_destroy(first.paged);
    talus_paged_destroy(second.paged);
}

static uint64_t hash_of_level(talus_levels *levels, int level)
{
    talus_patch patch;
    assert_true(talus_levels_read(levels, level, talus_level_area(levels->index.last, level),
                                  TALUS_WITH_SQUARES, &patch, NULL));
    const uint64_t hash =
        talus_hash(talus_hash(0, patch.heights, talus_region_size(patch.samples) * sizeof(float)),
                   patch.squares, talus_region_size(patch.area) * sizeof(talus_square));
    talus_patch_release(&patch);
    return hash;
}

static void it_works_without_a_disk(void **state)
{
    write_file("file", "", 0);
    attempt job = {{*state, .name = "a"}, .folder = "file/index"};
    try_paging(&job);
    assert_true(job.paged && !talus_paged_describe(job.paged).index_is_stored);
    assert_non_null(strstr(job.warning, "cannot be stored"));
    assert_non_null(strstr(job.warning, "file/index"));

    /* A level that there is no room for is measured when it is read. */
    talus_levels *const levels = &job.paged->shared->levels;
    for (int level = 3; level < 9; level++) {
        const uint64_t stored = hash_of_level(levels, level);
        levels->index.first = level + 1;
        assert_true(hash_of_level(levels, level) == stored);
    }
    talus_paged_destroy(job.paged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(it_is_kept_until_the_source_changes, set_up, tear_down),
        cmocka_unit_test_setup_teardown(damage_anywhere_is_mended, set_up, tear_down),
        cmocka_unit_test_setup_teardown(an_unfinished_index_has_no_file, set_up, tear_down),
        cmocka_unit_test_setup_teardown(two_builders_at_once_write_the_same, set_up, tear_down),
        cmocka_unit_test_setup_teardown(it_works_without_a_disk, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
