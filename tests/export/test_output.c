/* What every writer relies on: util/output.h and the list of sources. */
#include "support/support.h"

#include "talus/talus.h"
#include "util/file.h"
#include "util/image_file.h"
#include "util/memory.h"
#include "util/output.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void remove_entry(void *user, const char *name)
{
    (void)user;
    if (strcmp(name, "./") != 0 && strcmp(name, "../") != 0)
        remove(name);
}

static int empty_the_folder(void **state)
{
    (void)state;
    remove("sub/link");
    remove("sub/real");
    talus_folder_list(".", remove_entry, NULL);
    return 0;
}

static void count_entry(void *user, const char *name)
{
    (void)name;
    ++*(int *)user;
}

static int count_files(void)
{
    int count = -2;
    talus_folder_list(".", count_entry, &count);
    return count;
}

static void begin(talus_output *output, const char *path)
{
    talus_error error;
    require(talus_output_begin(output, path, NULL, &error), "%s", error.message);
    fputs("new", output->stream);
}

static void replace(const char *path)
{
    talus_output output;
    begin(&output, path);
    assert_true(talus_output_finish(&output, 1, NULL));
    assert_holds(path, "new");
}

static bool export_to(const talus_terrain *terrain, const char *path)
{
    const talus_arrays arrays = {3, 1, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, (uint32_t[]){2, 3, 0},
                                 (uint32_t[]){0, 1, 2}};
    talus_error error;
    const bool written = talus_export(
        &(talus_export_desc){.path = path, .terrain = terrain, .arrays = arrays}, NULL, &error);
    require(written || (error.code == TALUS_ERROR_FILE && strstr(error.message, "write over")),
            "%s", error.message);
    return written;
}

static void an_export_spares_the_terrain_and_the_drape_under_any_name(void **state)
{
    (void)state;
    write_file("in.stl", "abcd", 4);
    talus_terrain *const terrain =
        talus_terrain_load(&(talus_load_desc){.path = "in.stl", .width = 2, .bits = 8}, NULL);
    assert_true(talus_png_write("drape.png", &(talus_image){1, 1, &(talus_rgba){0}},
                                (talus_png_desc){0}, NULL, NULL));
    talus_drape drape;
    assert_true(talus_drape_load(&drape, "drape.png", terrain, NULL));
    talus_image_release(&drape.image);
    assert_false(mkdir("sub", 0777) || symlink("in.stl", "soft.obj") ||
                 link("in.stl", "hard.ply") || symlink("drape.png", "drape.glb"));
    const char *const names[] = {"in.stl", "./sub/../in.stl", "soft.obj", "hard.ply", "drape.glb"};
    for (size_t i = 0; i < TALUS_COUNT(names); i++)
        assert_false(export_to(terrain, names[i]));
    assert_holds("in.stl", "abcd");

    /* An editor saves it again, and keeps the first as a backup. */
    assert_false(rename("in.stl", "backup.stl"));
    write_file("in.stl", "efgh", 4);
    assert_false(export_to(terrain, "backup.stl") || export_to(terrain, "in.stl"));

    talus_sources *const sources = talus_terrain_sources(terrain);
    assert_true(talus_sources_add(sources, "drape.png", NULL));
    talus_sources_remove(sources, "drape.png");
    assert_false(export_to(terrain, "drape.glb"));
    talus_sources_remove(sources, "drape.png");
    assert_true(export_to(terrain, "drape.glb") && export_to(terrain, "drape.glb"));
    assert_false(talus_sources_add(sources, "missing", NULL));
    assert_false(talus_sources_add(talus_terrain_sources(NULL), "in.stl", NULL));
    talus_terrain_destroy(terrain);
}

static void modes_are_kept_and_respected(void **state)
{
    (void)state;
    const mode_t mask = umask(027), modes[] = {0640, 0600, 0777};
    for (size_t i = 0; i < TALUS_COUNT(modes); i++) {
        assert_false(i > 0 && chmod("a", modes[i]));
        replace("a");
        struct stat found;
        assert_false(stat("a", &found));
        assert_int_equal(found.st_mode & 07777, modes[i]);
    }
    umask(mask);
    assert_false(chmod("a", 0444) || symlink("a", "b"));
    talus_output output;
    talus_error error;
    assert_false(talus_output_begin(&output, "b", NULL, &error));
    assert_string_equal(error.message, "b: is read-only");
}

static void symbolic_links_are_followed(void **state)
{
    (void)state;
    assert_false(mkdir("sub", 0777) || symlink("real", "sub/link") || symlink("sub/link", "a"));
    replace("a");
    assert_holds("sub/real", "new");
    write_file("sub/real", "old", 3);
    replace("a");
    assert_holds("sub/real", "new");
    assert_false(symlink("loop", "loop") || symlink("no/folder", "lost") || mkfifo("pipe", 0666));
    const char *const refused[] = {"loop", "lost", "pipe", "sub"};
    for (size_t i = 0; i < TALUS_COUNT(refused); i++)
        assert_false(talus_output_begin(&(talus_output){0}, refused[i], NULL, NULL));
}

static void several_outputs_are_finished_together_or_not_at_all(void **state)
{
    (void)state;
    write_file("a", "old", 3);
    const char *const names[] = {"a", "b", "c"};
    talus_output outputs[3];
    for (size_t i = 0; i < 3; i++)
        begin(&outputs[i], names[i]);
    assert_false(mkdir("c", 0777));
    talus_error error;
    assert_false(talus_output_finish(outputs, 3, &error));
    assert_string_equal(error.message, "c: Is a directory");
    assert_holds("a", "old");
    assert_false(rmdir("c"));
    assert_int_equal(count_files(), 1);

    for (size_t i = 0; i < 3; i++)
        begin(&outputs[i], names[i]);
    assert_true(talus_output_finish(outputs, 3, NULL));
    for (size_t i = 0; i < 3; i++)
        assert_holds(names[i], "new");
    assert_int_equal(count_files(), 3);
}

/* As on a file system that has no O_TMPFILE. */
static void a_file_that_cannot_be_linked_is_copied(void **state)
{
    (void)state;
    write_file("a", "old", 3);
    assert_false(chmod("a", 0604));
    talus_output output;
    begin(&output, "a");
    fclose(output.stream);
    output.stream = fopen("spare", "w+");
    require(output.stream && unlink("spare") == 0, "no spare file");
    fprintf(output.stream, "%200000s", "");
    assert_true(talus_output_finish(&output, 1, NULL));
    struct stat found;
    assert_false(stat("a", &found));
    assert_true(found.st_size == 200000 && (found.st_mode & 0777) == 0604 && count_files() == 1);
}

static void idle(void *user)
{
    (void)user;
    for (;;)
        pause();
}

static bool signal_and_go_on(void *number)
{
    kill(getpid(), *(const int *)number);
    talus_sleep_ms(50);
    write_file("finished", "yes", 3);
    return true;
}

static void assert_ended_by(pid_t child, int number)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == number);
}

static void a_signal_leaves_nothing_and_waits_only_for_the_renaming(void **state)
{
    (void)state;
    int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < TALUS_COUNT(numbers); i++) {
        signal(numbers[i], SIG_DFL);
        write_file("a", "old", 3);
        pid_t child = fork();
        if (child == 0) {
            talus_output output;
            begin(&output, "a");
            fflush(output.stream);
            _exit(raise(numbers[i]));
        }
        assert_ended_by(child, numbers[i]);
        assert_holds("a", "old");
        assert_int_equal(count_files(), 1);

        child = fork();
        if (child == 0) {
            talus_process_prepare();
            talus_thread_start(idle, NULL);
            _exit(talus_uninterrupted(signal_and_go_on, &numbers[i]));
        }
        assert_ended_by(child, numbers[i]);
        assert_false(remove("finished"));
    }
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, empty_the_folder)
    const struct CMUnitTest tests[] = {
        TEST(a_signal_leaves_nothing_and_waits_only_for_the_renaming),
        TEST(an_export_spares_the_terrain_and_the_drape_under_any_name),
        TEST(modes_are_kept_and_respected),
        TEST(symbolic_links_are_followed),
        TEST(several_outputs_are_finished_together_or_not_at_all),
        TEST(a_file_that_cannot_be_linked_is_copied),
    };
    mkdir("test_output.files", 0777);
    if (chdir("test_output.files") != 0)
        return 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
