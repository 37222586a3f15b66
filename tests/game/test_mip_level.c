#include "support/support.h"

#include "graphics/mip_level.h"
#include "math/random.h"
#include "math/scalar.h"
#include "util/memory.h"

/* The share of texel `inner` of a side in texel `outer` of its half. */
static double share(int inner, int side, int outer, int half)
{
    const double size = (double)side / half;
    return talus_max(talus_min(inner + 1, (outer + 1) * size) - talus_max(inner, outer * size), 0) /
           size;
}

static double mean_under(const talus_image *image, const talus_image *half, int texel, int channel)
{
    double sum = 0;
    for (int i = 0; i < image->width * image->height; i++)
        sum += share(i % image->width, image->width, texel % half->width, half->width) *
               share(i / image->width, image->height, texel / half->width, half->height) *
               ((const uint8_t *)image->pixels)[4 * i + channel];
    return sum;
}

static void each_texel_is_the_mean_of_what_it_covers(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 100; trial++) {
        talus_image image, half;
        assert_true(talus_image_allocate(&image, 1 + trial % 10, 1 + trial / 10, NULL));
        for (int i = 0; i < 4 * image.width * image.height; i++)
            ((uint8_t *)image.pixels)[i] = (uint8_t)talus_random_int(&random, 0, 255);
        assert_true(mip_level_make(&half, &image, NULL));
        assert_int_equal(half.width, talus_maxi(image.width / 2, 1));
        assert_int_equal(half.height, talus_maxi(image.height / 2, 1));
        for (int i = 0; i < 4 * half.width * half.height; i++)
            assert_true(
                fabs(((uint8_t *)half.pixels)[i] - mean_under(&image, &half, i / 4, i % 4)) < 2.5);
        talus_image_release(&half);
        talus_image_release(&image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_texel_is_the_mean_of_what_it_covers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
