#include "support/support.h"

#include "game/commands/table.h"

#include <stdio.h>
#include <string.h>

/* The commands of `text`, as "word|word/word". */
static void assert_reads_as(const char *text, const char *expected)
{
    char joined[256] = "";
    while (*text) {
        words line;
        assert_true(words_read(&line, &text, NULL));
        for (int i = 0; i < line.count; i++)
            snprintf(joined + strlen(joined), sizeof joined - strlen(joined), "%s%s",
                     i         ? "|"
                     : *joined ? "/"
                               : "",
                     line.at[i]);
    }
    assert_string_equal(joined, expected);
}

static void text_splits_into_commands_and_words(void **state)
{
    (void)state;
    setenv("HOME", "/h o", 1);
    assert_reads_as("a  b;c\td\r\n\n;;e\rf", "a|b/c|d/e/f");
    assert_reads_as("a # b; c\nd#e", "a/d");
    assert_reads_as("load \"a b;#.raw\" x=\"1 2\"", "load|a b;#.raw|x=1 2");
    assert_reads_as("a \"\" \"say \"\"hi\"\"\" C:\\maps\\n", "a||say \"hi\"|C:\\maps\\n");
    assert_reads_as("a ~/x \"~/y z\" ~b", "a|/h o/x|/h o/y z|~b");
}

static void broken_or_huge_text_is_refused(void **state)
{
    (void)state;
    static char huge[MAX_COMMAND_BYTES + 1];
    memset(huge, 'x', MAX_COMMAND_BYTES);
    const char *texts[] = {"a \"b", "a \"b\nc\"", huge,
                           "a a a a a a a a a a a a a a a a a a a a a a a a a"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        words line;
        assert_false(words_read(&line, &texts[i], NULL));
    }
}

static void only_decimal_numbers_in_range_are_numbers(void **state)
{
    (void)state;
    const number_range range = {0, 1000, false};
    const char *const bad[] = {"nan",  "inf", "-1", "1e99", "1e999", "12x",
                               "0x10", "",    " 1", "1,5",  "1e",    "."};
    double number, pair[2];
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        require(!word_to_number(bad[i], range, &number, NULL), "took '%s'", bad[i]);
    assert_true(word_to_number("+.5E2", range, &number, NULL) && number == 50);
    assert_true(word_to_number("-0", range, &number, NULL) && !signbit(number));
    assert_false(word_to_number("2.5", (number_range){0, 9, true}, &number, NULL));
    assert_true(word_to_pair("3X4", 'x', range, pair, NULL) && pair[0] == 3 && pair[1] == 4);
    assert_true(word_to_pair("7", 'x', range, pair, NULL) && pair[1] == 7);
    assert_false(word_to_pair("12x", 'x', range, pair, NULL));
}

static void every_setting_has_one_row_and_a_sound_default(void **state)
{
    (void)state;
    int rows[SETTING_COUNT] = {0};
    command *const table = command_table_create(NULL);
    for (const command *row = table; row->name; row++) {
        assert_ptr_equal(command_find(table, row->name, NULL), row);
        setting value;
        rows[row->setting]++;
        assert_true(row->setting ? setting_parse(&value, row, row->initial, NULL)
                                 : row->run != NULL);
    }
    for (int id = NO_SETTING + 1; id < SETTING_COUNT; id++)
        assert_int_equal(rows[id], 1);
    free(table);
}

static void a_choice_has_its_value_wherever_it_is_listed(void **state)
{
    (void)state;
    static const choice CHOICES[] = {{"late", 7}, {"early", 2}, {0}};
    int value = 0;
    talus_error error;
    assert_true(word_to_choice("EARLY", CHOICES, &value, &error));
    assert_int_equal(value, 2);
    assert_string_equal(choice_by_value(CHOICES, 7)->word, "late");
    assert_false(word_to_choice("soon", CHOICES, &value, &error));
    assert_string_equal(error.message, "'soon' is not one of late|early");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_splits_into_commands_and_words),
        cmocka_unit_test(broken_or_huge_text_is_refused),
        cmocka_unit_test(only_decimal_numbers_in_range_are_numbers),
        cmocka_unit_test(every_setting_has_one_row_and_a_sound_default),
        cmocka_unit_test(a_choice_has_its_value_wherever_it_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
