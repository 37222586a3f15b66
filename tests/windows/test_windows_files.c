/* Paths and writing on Windows. tests/export/test_output.c is the counterpart for POSIX. */
#include "support/support.h"

#include "platform/windows.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/output.h"

#include <string.h>

enum { LIST_BYTES = 999 };

static void append_name(void *list, const char *name)
{
    const size_t used = strlen(list);
    if (strcmp(name, "./") != 0 && strcmp(name, "../") != 0)
        snprintf((char *)list + used, LIST_BYTES - used, "%s|", name);
}

static void assert_folder_has(const char *folder, const char *expected)
{
    char list[LIST_BYTES] = "";
    talus_folder_list(folder, append_name, list);
    assert_string_equal(list, expected);
}

static void assert_matches(const char *pattern, const char *expected)
{
    char list[LIST_BYTES] = "";
    talus_path_match(pattern, append_name, list);
    assert_string_equal(list, expected);
}

static void begin(talus_output *output, const char *path, const char *text)
{
    talus_error error;
    require(talus_output_begin(output, path, NULL, &error), "%s", error.message);
    fputs(text, output->stream);
}

static void replace(const char *path, const char *text)
{
    talus_output output;
    talus_error error;
    begin(&output, path, text);
    require(talus_output_finish(&output, 1, &error), "%s", error.message);
    assert_holds(path, text);
}

static void any_letters_either_separator_and_a_drive_name_one_file(void **state)
{
    (void)state;
    assert_true(talus_folder_create_all("höhe\\山 𠮷"));
    replace("höhe/山 𠮷\\Ж.txt", "a\nb\x1a");
    assert_folder_has("höhe\\山 𠮷", "Ж.txt|");
    char *const full = talus_path_resolve("HÖHE/山 𠮷/ж.TXT");
    require(full && talus_path_drive_length(full) == 2, "no drive");
    assert_true(talus_path_is_absolute(full));
    replace(full, "new");
    assert_holds("höhe/山 𠮷/Ж.txt", "new");
    free(full);
    assert_string_equal(talus_path_name("C:a.tif"), "a.tif");
}

static void a_path_may_pass_260_characters(void **state)
{
    (void)state;
    char path[400];
    snprintf(path, sizeof path, "long/%0150d/%0150d", 1, 2);
    assert_true(talus_folder_create_all(path));
    snprintf(path, sizeof path, "long/%0150d/%0150d/a", 1, 2);
    replace(path, "old");
    replace(path, "new");
}

static void a_file_is_replaced_whole_or_not_at_all(void **state)
{
    (void)state;
    assert_true(talus_folder_create_all("whole"));
    talus_path_remove("whole/b");
    replace("whole/a", "old");
    talus_output outputs[2];
    begin(&outputs[0], "whole/a", "new");
    assert_holds("whole/a", "old");
    talus_output_abandon(outputs, 1);
    assert_folder_has("whole", "a|");

    /* Another program has the second file open, and lets nobody replace it. */
    replace("whole/b", "old");
    FILE *const held = fopen("whole/b", "rb");
    begin(&outputs[0], "whole/a", "new");
    begin(&outputs[1], "whole/b", "new");
    talus_error error;
    assert_false(talus_output_finish(outputs, 2, &error));
    assert_non_null(strstr(error.message, "whole/b: "));
    fclose(held);
    assert_holds("whole/a", "old");
    assert_holds("whole/b", "old");
    assert_folder_has("whole", "a|b|");

    SetFileAttributesA("whole/a", FILE_ATTRIBUTE_READONLY);
    const bool begun = talus_output_begin(outputs, "whole/a", NULL, &error);
    SetFileAttributesA("whole/a", FILE_ATTRIBUTE_NORMAL);
    assert_false(begun);
    assert_string_equal(error.message, "whole/a: is read-only");
}

static void patterns_match_in_any_case_and_in_order(void **state)
{
    (void)state;
    assert_true(talus_folder_create_all("tiles/é"));
    const char *const names[] = {"tiles/é/N2.HGT", "tiles/é/N1.hgt", "tiles/é/N1.hgt.xml",
                                 "tiles/é/.N3.hgt"};
    for (size_t i = 0; i < TALUS_COUNT(names); i++)
        replace(names[i], "");
    assert_matches("tiles\\?\\*.hgt", "tiles\\é\\N1.hgt|tiles\\é\\N2.HGT|");
    assert_matches("tiles/É/n[!0-1].*", "tiles/É/N2.HGT|");
    assert_matches("tiles/*/*.tif", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_letters_either_separator_and_a_drive_name_one_file),
        cmocka_unit_test(a_path_may_pass_260_characters),
        cmocka_unit_test(a_file_is_replaced_whole_or_not_at_all),
        cmocka_unit_test(patterns_match_in_any_case_and_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
