/* What the tests of loading share. */
#ifndef TALUS_TESTS_IO_FIXTURES_H
#define TALUS_TESTS_IO_FIXTURES_H

#include "support/support.h"

#include "talus/load.h"
#include "util/memory.h"

#include <stdio.h>
#include <string.h>

/* A load's options, for writing in place. */
#define OPTIONS(...) ((talus_load_desc){.path = __VA_ARGS__})
#define MORE(...) (&(talus_load_options){sizeof(talus_load_options), __VA_ARGS__})

typedef struct messages {
    char notes[2048], warnings[2048];
} messages;

/* NULL on failure. `said` and `error` may be NULL. */
talus_terrain *try_load(talus_load_desc desc, messages *said, talus_error *error);
talus_terrain *try_load_with(talus_load_desc desc, const talus_load_options *options,
                             messages *said, talus_error *error);

/* Ends the test on failure, and on any warning if `said` is NULL. */
talus_terrain *load(talus_load_desc desc, messages *said);

/* The message must name the file and hold the words. */
void assert_refused(talus_load_desc desc, talus_status code, const char *words);

void assert_says(const char *text, const char *words);

/* Whole heights from 0 to 255 for up to 12x12 samples. No mirror or turn leaves them the same. */
int asymmetric(int column, int row);

/* Checks the size, and each height against scale * asymmetric + offset. Destroys the terrain. */
void assert_asymmetric(talus_terrain *terrain, int width, int height, double scale, double offset);

bool same_heights(const talus_terrain *a, const talus_terrain *b);

/* Cuts the file to every `stride`th shorter length. Each must be refused, or give the same terrain
 * because only padding was lost, or at least come with a warning if `may_warn`. */
void assert_cuts_are_noticed(talus_load_desc desc, size_t stride, bool may_warn);

/* Cancels at each report in turn, and checks that progress only rises and ends at 1. */
void assert_cancellable(talus_load_desc desc, int fewest_reports);

void write_text(const char *path, const char *text);

typedef struct png_desc {
    int width, height, depth, colour_type;
    const uint8_t *rows; /* packed, with no filter bytes */
    size_t row_size;
    const uint8_t *palette, *alphas;
    size_t palette_size, alphas_size;
} png_desc;

void write_png(const char *path, png_desc desc);

#endif
