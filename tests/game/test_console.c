#include "support/support.h"

#include "game/commands/table.h"
#include "game/completion.h"

#include <locale.h>
#include <sys/stat.h>

static int open_console(void **state)
{
    *state = calloc(1, sizeof(console));
    return !*state;
}

static int close_console(void **state)
{
    console_release(*state);
    free(*state);
    return 0;
}

static void assert_line(const console *con, const char *expected)
{
    char text[256];
    assert_true(console_line_text(con, con->length, text, sizeof text));
    assert_string_equal(text, expected);
}

static void the_line_is_edited_by_characters_and_words(void **state)
{
    console *const con = *state;
    console_paste(con, "load Zürich.tif\nexit\r\n");
    assert_line(con, "load Zürich.tif exit");
    console_edit(con, EDIT_CUT_WORD);
    console_edit(con, EDIT_WORD_LEFT);
    console_edit(con, EDIT_RIGHT);
    console_edit(con, EDIT_DELETE);
    console_type(con, L'u');
    assert_line(con, "load Zurich.tif ");
    console_edit(con, EDIT_CUT_TO_END);
    console_edit(con, EDIT_HOME);
    console_edit(con, EDIT_BACKSPACE);
    console_edit(con, EDIT_WORD_RIGHT);
    console_edit(con, EDIT_CUT_TO_HOME);
    assert_line(con, " Zu");
    for (int i = 0; i < CONSOLE_LINE; i++)
        console_type(con, L'x');
    assert_true(con->overflowed);
    console_new_line(con);
    assert_false(con->overflowed);
}

static void history_and_scrollback_keep_the_newest(void **state)
{
    console *const con = *state;
    for (int i = 0; i < CONSOLE_SCROLLBACK + 5; i++) {
        console_paste(con, i % 2 ? "odd" : "even");
        console_new_line(con);
        console_print(con, MESSAGE_REPLY, i % 2 ? "odd" : "even");
    }
    console_paste(con, "draft");
    console_edit(con, EDIT_OLDER);
    assert_line(con, "even");
    console_edit(con, EDIT_OLDER);
    assert_line(con, "odd");
    for (int i = 0; i < 3; i++)
        console_edit(con, EDIT_NEWER);
    assert_line(con, "draft");
    assert_int_equal(wcscmp(console_entry_at(con, 1)->text, L"odd"), 0);
    assert_null(console_entry_at(con, CONSOLE_SCROLLBACK));
    console_scroll(con, 5000);
    assert_int_equal(con->scroll, CONSOLE_SCROLLBACK - 1);
}

static void tab_completes_commands_choices_and_paths(void **state)
{
    console *const con = *state;
    mkdir("my maps", 0777);
    write_file("my maps/a;exit \"b\".raw", "", 0);
    write_file("peak_é.png", "", 0);
    write_file("peak_è.png", "", 0);
    const char *const cases[][2] = {
        {"VARI", "variance "},
        {"fog off; vox", "fog off; voxel"},
        {"render w", "render wire "},
        {"help maxc", "help maxcount "},
        {"sprite sc", "sprite scatter "},
        {"load pe", "load peak_"},
        {"load my", "load \"my maps/"},
        {"load \"my maps/", "load \"my maps/a;exit \"\"b\"\".raw\" "},
        {"load a.csv lay", "load a.csv layout="},
        {"load a.csv cell=2 Layout=g", "load a.csv cell=2 layout=grid "},
        {"load a.csv en", "load a.csv en"},
        {"load lay", "load lay"},
        {"load nothing", "load nothing"},
        {"# vari", "# vari"},
        {"fog # o", "fog # o"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        console_paste(con, cases[i][0]);
        command *const table = command_table_create(NULL);
        console_complete(con, table);
        free(table);
        assert_line(con, cases[i][1]);
        console_new_line(con);
    }
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_line_is_edited_by_characters_and_words, open_console,
                                        close_console),
        cmocka_unit_test_setup_teardown(history_and_scrollback_keep_the_newest, open_console,
                                        close_console),
        cmocka_unit_test_setup_teardown(tab_completes_commands_choices_and_paths, open_console,
                                        close_console),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
