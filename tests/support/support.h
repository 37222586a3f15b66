/* What all C tests share. Include it in place of cmocka.h. */
#ifndef TALUS_TESTS_SUPPORT_H
#define TALUS_TESTS_SUPPORT_H

#include "math/random.h"
#include "terrain/terrain.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

/* Ends the test with a message unless the condition holds. Analysers see that it does not return.
 */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, __VA_ARGS__);                                                          \
            fputc('\n', stderr);                                                                   \
            fail();                                                                                \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define assert_near(actual, expected, tolerance)                                                   \
    require(fabs((double)(actual) - (double)(expected)) <= (tolerance), "%s is %.9g, not %.9g",    \
            #actual, (double)(actual), (double)(expected))

/* Rolling ground with some roughness, and unequal cells. Half the time its heights are whole. */
talus_terrain *random_terrain(talus_random *random, int width, int height);

/* A camera near the terrain, above its ground, looking anywhere. */
talus_camera random_camera(talus_random *random, const talus_terrain *terrain);

void write_file(const char *path, const void *bytes, size_t size);

/* The file has that text, of under 100 bytes, and nothing else. */
void assert_holds(const char *path, const char *expected);

/* How many threads this process has, or 0 if the system does not tell. */
int count_threads(void);

/* Prints the reason, and gives the exit status that CTest reports as skipped. */
int skipped(const char *reason);

#endif
