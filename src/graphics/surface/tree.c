/* A spruce, painted from the back to the front as sprays of needles on drooping boughs. */
#include "talus/shading.h"

#include "graphics/surface/paint.h"
#include "math/random.h"
#include "util/error.h"
#include "util/memory.h"

enum { WIDTH = 128, HEIGHT = 256, CROWN_TOP = 6, CROWN_FOOT = 206, BOUGHS = 260 };

static float between(talus_random *random, float low, float high)
{
    return (float)talus_random_real(random, low, high);
}

static void dab(talus_image *tree, float x, float y, talus_paint paint)
{
    if (x >= 1 && x < WIDTH - 1 && y >= 1 && y < HEIGHT)
        tree->pixels[(int)y * WIDTH + (int)x] = talus_opaque(paint);
}

static void paint_trunk(talus_image *tree, talus_random *random)
{
    for (int y = CROWN_TOP; y < HEIGHT; y++) {
        const float down = (float)y / HEIGHT;
        const float radius = 0.6F + 3.6F * down + 2.5F * talus_ease(0.95F, 1.05F, down);
        for (int x = -(int)radius - 1; x <= (int)radius; x++) {
            const float lit = 0.9F - 0.35F * (float)x / radius + between(random, -0.12F, 0.12F);
            dab(tree, WIDTH / 2.0F + (float)x, (float)y, talus_brighten(talus_hex(0x54402e), lit));
        }
    }
}

static void paint_spray(talus_image *tree, talus_random *random, float x, float y, float size,
                        float lit)
{
    for (int twig = 0; twig < 3; twig++) {
        const float lean = between(random, -0.8F, 0.8F);
        const int length = (int)(size * between(random, 0.4F, 1));
        for (int k = 0; k <= length; k++) {
            const float light = lit - 0.55F * (float)k / size + between(random, -0.1F, 0.1F);
            dab(tree, x + lean * (float)k, y + (float)k,
                talus_blend(talus_hex(0x14281c), talus_hex(0x6a9146), talus_clampf(light, 0, 1)));
        }
    }
}

/* `turn` runs from -1 for a bough that points away to 1 for one that points at the eye. */
static void paint_bough(talus_image *tree, talus_random *random, float turn)
{
    const int tiers = 15;
    const float tier = floorf(powf(between(random, 0, 1), 0.8F) * (float)tiers);
    const float down = (tier + between(random, 0, 0.7F)) / (float)tiers;
    const float reach = (3 + 58 * down) * between(random, 0.78F, 1);
    const float side = (between(random, 0, 1) < 0.5F ? -1.0F : 1.0F) * sqrtf(1 - turn * turn);
    for (int step = 0; step < (int)reach; step++) {
        const float out = (float)step / reach;
        const float droop = reach * out * ((0.15F + 0.5F * down) - 0.3F * out * out + 0.1F * turn);
        paint_spray(tree, random, WIDTH / 2.0F + side * (float)step,
                    talus_mixf(CROWN_TOP, CROWN_FOOT, down) + droop,
                    (7 + 7 * down) * (1.1F - 0.7F * out * out),
                    0.25F + 0.5F * out + 0.15F * turn - 0.22F * side * out);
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
    for (int bough = 0; bough < BOUGHS; bough++) {
        if (bough == BOUGHS / 2)
            paint_trunk(tree, &random);
        paint_bough(tree, &random, -cosf((float)M_PI * ((float)bough + 0.5F) / BOUGHS));
    }
    return true;
}
