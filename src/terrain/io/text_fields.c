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

void talus_fields_split(talus_fields *fields, const char *line, char separator)
{
    const bool by_blanks = separator == ' ';
    const char stops[] = {separator, by_blanks ? '\t' : '\0', '\0'};
    fields->count = 0;
    for (const char *at = line; fields->count < TALUS_MAX_FIELDS; at++) {
        while (is_blank(*at) && (by_blanks || *at != separator))
            at++;
        if (by_blanks && (*at == '\0' || *at == '#'))
            return;
        const char *const start = at;
        at = skip_quoted(at);
        at += strcspn(at, stops);
        fields->at[fields->count++] = trim(start, at);
        if (*at == '\0')
            return;
    }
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
    return value == 0 ? 0 : value * pow(10, exponent);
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
    /* After a number, a comment may follow without a separator. */
    while (at < end && is_blank(*at))
        at++;
    return at == end || *at == '#';
}

bool talus_field_is_missing(talus_field field)
{
    static const char *const WORDS[] = {"",     "nan",  "-nan", "na", "n/a",
                                        "#n/a", "null", "none", "-",  "*"};
    for (size_t i = 0; i < TALUS_COUNT(WORDS); i++)
        if (strlen(WORDS[i]) == field.length &&
            strncasecmp(field.text, WORDS[i], field.length) == 0)
            return true;
    return false;
}
