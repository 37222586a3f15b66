/* Stands in for libFuzzer in an ordinary build: gives a fuzz target each file that is named. */
#include "fuzz/fuzz.h"

#include "util/file.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        talus_error error;
        size_t size;
        char *const bytes = talus_file_read(argv[i], 1 << 24, &size, &error);
        if (!bytes) {
            fprintf(stderr, "%s\n", error.message);
            return EXIT_FAILURE;
        }
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
        free(bytes);
    }
    return EXIT_SUCCESS;
}
