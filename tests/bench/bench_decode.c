/* Prints the milliseconds that stb_image alone takes to decode a 16-bit PNG, at best.
 *
 *     bench_decode FILE */
#include "platform/system.h"

#include <math.h>
#include <stdio.h>

/* The analyser would follow calls into stb and report on that. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

int main(int count, char **words)
{
    double best = INFINITY;
    for (int run = 0; run < 7; run++) {
        int width, height, channels;
        const double start = talus_now_ms();
        stbi_us *const samples =
            count == 2 ? stbi_load_16(words[1], &width, &height, &channels, 1) : NULL;
        if (!samples)
            return 1;
        best = fmin(best, talus_now_ms() - start);
        stbi_image_free(samples);
    }
    printf("%.2f\n", best);
    return 0;
}
