/* A spruce for billboards, by the painter's algorithm: the branches that point away from the eye,
 * then the trunk, then those that point towards it. `down` runs from 0 at the top to 1 at the
 * bottom, and `out` from 0 at the trunk to 1 at a branch's tip. */
#include "talus/shading.h"

#include "graphics/surface/rgb.h"
#include "math/random.h"
#include "util/error.h"
#include "util/memory.h"

enum { WIDTH = 128, HEIGHT = 256, CROWN_TOP = 6, CROWN_BOTTOM = 206, BRANCHES = 260 };

static float uniform(talus_random *random, float low, float high)
{
    return (float)talus_random_real(random, low, high);
}

static void plot(talus_image *tree, float x, float y, talus_rgb colour)
{
    if (x >= 1 && x < WIDTH - 1 && y >= 1 && y < HEIGHT)
        tree->pixels[(int)y * WIDTH + (int)x] = talus_opaque(colour);
}

static void draw_trunk(talus_image *tree, talus_random *random)
{
    for (int y = CROWN_TOP; y < HEIGHT; y++) {
        const float down = (float)y / HEIGHT;
        const float radius = 0.6F + 3.6F * down + 2.5F * talus_smoothstep(0.95F, 1.05F, down);
        for (int x = -(int)radius - 1; x <= (int)radius; x++) {
            const float brightness =
                0.9F - 0.35F * (float)x / radius + uniform(random, -0.12F, 0.12F);
            plot(tree, WIDTH / 2.0F + (float)x, (float)y,
                 talus_rgb_scale(talus_hex(0x54402e), brightness));
        }
    }
}

static void draw_twigs(talus_image *tree, talus_random *random, float x, float y, float size,
                       float brightness)
{
    for (int twig = 0; twig < 3; twig++) {
        const float lean = uniform(random, -0.8F, 0.8F);
        const int length = (int)(size * uniform(random, 0.4F, 1));
        for (int k = 0; k <= length; k++) {
            const float shade = brightness - 0.55F * (float)k / size + uniform(random, -0.1F, 0.1F);
            plot(
                tree, x + lean * (float)k, y + (float)k,
                talus_rgb_mix(talus_hex(0x14281c), talus_hex(0x6a9146), talus_clampf(shade, 0, 1)));
        }
    }
}

/* `facing` runs from -1 for a branch that points away to 1 for one that points at the eye. */
static void draw_branch(talus_image *tree, talus_random *random, float facing)
{
    const int whorls = 15;
    const float whorl = floorf(powf(uniform(random, 0, 1), 0.8F) * (float)whorls);
    const float down = (whorl + uniform(random, 0, 0.7F)) / (float)whorls;
    const float length = (3 + 58 * down) * uniform(random, 0.78F, 1);
    const float side = (uniform(random, 0, 1) < 0.5F ? -1.0F : 1.0F) * sqrtf(1 - facing * facing);
    for (int step = 0; step < (int)length; step++) {
        const float out = (float)step / length;
        const float droop =
            length * out * ((0.15F + 0.5F * down) - 0.3F * out * out + 0.1F * facing);
        draw_twigs(tree, random, WIDTH / 2.0F + side * (float)step,
                   talus_mixf(CROWN_TOP, CROWN_BOTTOM, down) + droop,
                   (7 + 7 * down) * (1.1F - 0.7F * out * out),
                   0.25F + 0.5F * out + 0.15F * facing - 0.22F * side * out);
    }
}

bool talus_tree_bake(talus_image *tree, talus_error *error)
{
    if (!talus_given(tree, error) || !talus_image_allocate(tree, WIDTH, HEIGHT, error))
        return false;
    /* Clear pixels are green too, so that filtering leaves no dark fringe. */
    for (int k = 0; k < WIDTH * HEIGHT; k++)
        tree->pixels[k] = (talus_rgba){0x33, 0x50, 0x2d, 0};
    talus_random random = {7};
    for (int branch = 0; branch < BRANCHES; branch++) {
        if (branch == BRANCHES / 2)
            draw_trunk(tree, &random);
        draw_branch(tree, &random, -cosf((float)M_PI * ((float)branch + 0.5F) / BRANCHES));
    }
    return true;
}
