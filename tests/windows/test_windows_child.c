/* platform/child.h, with this program as its own child. */
#include "support/support.h"

#include "platform/child.h"
#include "platform/windows.h"

#include <errno.h>
#include <string.h>

static talus_child *start(const char *const *arguments, FILE **output)
{
    char folder[MAX_PATH];
    GetModuleFileNameA(NULL, folder, sizeof folder);
    *strrchr(folder, '\\') = 0;
    _putenv_s("PATH", folder);
    *output = talus_stream_open_unnamed("output");
    require(*output, "no output");
    return talus_child_start(arguments, *output);
}

static void arguments_arrive_as_they_are(void **state)
{
    (void)state;
    FILE *output;
    talus_child *const child = start(
        (const char *[]){"test_windows_child", "a b", "", "\"&", "C:\\x\\", "\\\\\"", "é", NULL},
        &output);
    require(child, "%s", strerror(errno));
    int status;
    while (!talus_child_wait(child, &status))
        continue;
    assert_int_equal(status, 7);
    char said[99];
    talus_child_errors(child, said, sizeof said);
    assert_string_equal(said, "<a b><><\"&><C:\\x\\><\\\\\"><é>");
    talus_child_destroy(child);
    fclose(output);
}

static void a_child_that_does_not_read_can_be_given_up(void **state)
{
    (void)state;
    FILE *output;
    talus_child *const child =
        start((const char *[]){"test_windows_child", "sleep", NULL}, &output);
    require(child, "%s", strerror(errno));
    static const char BYTES[1 << 16];
    for (size_t taken = 1; taken > 0;)
        assert_true(talus_child_write(child, BYTES, sizeof BYTES, &taken));
    assert_false(talus_child_wait(child, &(int){0}));
    talus_child_destroy(child);
    fclose(output);
}

static void a_program_in_the_current_folder_is_not_run(void **state)
{
    (void)state;
    write_file("here.exe", "MZ", 2);
    FILE *output;
    assert_null(start((const char *[]){"here", NULL}, &output));
    assert_int_equal(errno, ENOENT);
    fclose(output);
}

int main(int count, char **arguments)
{
    if (count == 2)
        Sleep(INFINITE);
    if (count > 2) {
        for (char **argument = talus_process_arguments(arguments) + 1; *argument; argument++)
            fprintf(stderr, "<%s>", *argument);
        return count;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_arrive_as_they_are),
        cmocka_unit_test(a_child_that_does_not_read_can_be_given_up),
        cmocka_unit_test(a_program_in_the_current_folder_is_not_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
