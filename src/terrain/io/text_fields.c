#include "terrain/io/text.h"

#include "util/memory.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* A doubled quote inside reads as two quoted parts, which is as good for finding the end. */
static const char *skip_quoted(const char *at)
{
    while (*at == '"') {
        const char *const closing = strchr(at + 1, '"');
        if (!closing)
            break;
        at = closing + 1;
    }
    return at;
}

static talus_field trim(const char *start, const char *end)
{
    while (start < end && is_blank(end[-1]))
        end--;
    if (end - start >= 2 && (*start == '"' || *start == '\'') && end[-1] == *start) {
        for (start++, end--; start < end && is_blank(*start);)
            start++;
        while (start < end && is_blank(end[-1]))
            end--;
    }
    return (talus_field){start, (size_t)(end - start)};
}

/* Inlined into the loop over a line, which runs for every point. */
__attribute__((always_inline)) static inline bool next_field(const char **at, char separator,
                                                             talus_field *field)
{
    const char *start = *at;
    if (!start)
        return false;
    const bool by_blanks = separator == ' ';
    while (is_blank(*start) && (by_blanks || *start != separator))
        start++;
    if (by_blanks && (*start == '\0' || (*start == '#' && talus_line_is_comment(start))))
        return false;
    const char stops[] = {separator, by_blanks ? '\t' : '\0', '\0'};
    const char *end = skip_quoted(start);
    end += strcspn(end, stops);
    *field = trim(start, end);
    *at = *end ? end + 1 : NULL;
    return true;
}

bool talus_field_next(const char **at, char separator, talus_field *field)
{
    return next_field(at, separator, field);
}

void talus_fields_split(talus_fields *fields, const char *line, char separator)
{
    int count = 0;
    while (count < TALUS_MAX_FIELDS && next_field(&line, separator, &fields->at[count]))
        count++;
    fields->count = count;
}

/* Digits past the eighteenth change no double by more than its last bit. Returns how many of them
 * were dropped. */
static int take_digits(const char **at, const char *end, uint64_t *digits)
{
    const char *next = *at;
    uint64_t value = *digits;
    int dropped = 0;
    for (; next < end && is_digit(*next); next++) {
        if (value < 100000000000000000U)
            value = value * 10 + (uint64_t)(*next - '0');
        else
            dropped++;
    }
    *at = next;
    *digits = value;
    return dropped;
}

/* Returns whether it was a minus, which word processors write as U+2212. */
static bool take_sign(const char **at, const char *end)
{
    static const char MINUS[] = "\xe2\x88\x92";
    if (end - *at > 3 && **at == *MINUS && memcmp(*at, MINUS, 3) == 0) {
        *at += 3;
        return true;
    }
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

static double times_ten_to(double value, int exponent)
{
    static const double EXACT[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent <= 0 && -exponent < (int)TALUS_COUNT(EXACT))
        return value / EXACT[-exponent];
    if (exponent > 0 && exponent < (int)TALUS_COUNT(EXACT))
        return value * EXACT[exponent];
    /* MinGW's pow is several units off in the last place. */
    return value == 0 ? 0 : value * (double)powl(10, exponent);
}

bool talus_field_number(talus_field field, talus_number *number)
{
    const char *at = field.text, *const end = at + field.length;
    const bool negative = take_sign(&at, end);
    const char *const start = at;
    uint64_t digits = 0;
    int exponent = take_digits(&at, end, &digits);
    *number = (talus_number){0};
    if (at < end && (*at == '.' || *at == ',')) {
        number->mark = *at++;
        const char *const fraction = at;
        exponent += take_digits(&at, end, &digits);
        number->decimals = (int)(at - fraction);
        exponent -= number->decimals;
    }
    if (at - start == (number->mark ? 1 : 0))
        return false;
    if (at < end && strchr("eEdD", *at)) { /* Fortran writes D */
        at++;
        const int sign = take_sign(&at, end) ? -1 : 1;
        uint64_t power = 0;
        if (at == end || !is_digit(*at))
            return false;
        take_digits(&at, end, &power);
        exponent += sign * (int)(power < 9999 ? power : 9999);
    }
    const double size = times_ten_to((double)(int64_t)digits, exponent);
    number->value = negative ? -size : size;
    /* A comment may follow without a separator. But 1.#INF is how old Windows programs print no
     * number. */
    while (at < end && is_blank(*at))
        at++;
    return at == end || (*at == '#' && at[-1] != number->mark);
}

bool talus_field_is(talus_field field, const char *word)
{
    return strlen(word) == field.length && strncasecmp(field.text, word, field.length) == 0;
}

static bool starts_with(talus_field field, const char *start)
{
    return strlen(start) <= field.length && strncasecmp(field.text, start, strlen(start)) == 0;
}

bool talus_field_is_missing(talus_field field)
{
    static const char *const WORDS[] = {"",     "nan",  "na",   "n/a",     "<na>",
                                        "#n/a", "null", "none", "nodata",  "missing",
                                        "*",    "-",    "inf",  "infinity"};
    if (field.length > 0 && (*field.text == '-' || *field.text == '+'))
        field = (talus_field){field.text + 1, field.length - 1};
    for (size_t i = 0; i < TALUS_COUNT(WORDS); i++)
        if (talus_field_is(field, WORDS[i]))
            return true;
    return starts_with(field, "1.#") || starts_with(field, "nan(");
}

bool talus_field_is_total(talus_field field)
{
    return field.length > 0 && *field.text > '9' &&
           (starts_with(field, "total") || starts_with(field, "subtotal") ||
            starts_with(field, "grand total"));
}

bool talus_field_is_grouped(talus_field field)
{
    return field.length > 4 && strspn(field.text, "-0123456789.,' \xc2\xa0") >= field.length;
}

const char *talus_field_height(talus_field field, talus_marks *marks, float *height)
{
    talus_number number;
    if (talus_field_number(field, &number)) {
        *height = (float)number.value;
        return talus_marks_track(marks, number);
    }
    *height = NAN;
    if (talus_field_is_missing(field))
        return NULL;
    return talus_field_is_grouped(field) ? "a number is malformed; leave out thousands separators"
                                         : "a height is not a number";
}

void talus_marks_check(const talus_marks *marks, const talus_loader *loader)
{
    if (marks->mark == ',' && !marks->some_not_thousands &&
        (marks->some_unmarked || !marks->some_large))
        talus_loader_warn(loader, "took commas as decimal marks, as in 1,234 for 1.234; if they "
                                  "separate thousands, save the file without them");
}
