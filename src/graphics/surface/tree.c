/* Trees for billboards, by the painter's algorithm: what points away from the eye, then the trunk,
 * then what points towards it. They are lit from above only, so that a renderer can add the sun
 * from either side. `down` runs from 0 at the top to 1 at the bottom, and `out` from 0 at the trunk
 * to 1 at a branch's tip. */
#include "talus/shading.h"

#include "graphics/surface/rgb.h"
#include "math/random.h"
#include "util/error.h"
#include "util/memory.h"

enum { HEIGHT = 512 };

typedef struct painter {
    talus_image *image;
    talus_random random;
} painter;

static float uniform(painter *tree, float low, float high)
{
    return (float)talus_random_real(&tree->random, low, high);
}

/* x is from the trunk. The sides and the top stay clear. */
static void plot(const painter *tree, float x, float y, talus_rgb colour)
{
    const int width = tree->image->width;
    x += (float)width / 2;
    if (x >= 1 && x < (float)width - 1 && y >= 1 && y < HEIGHT)
        tree->image->pixels[(int)y * width + (int)x] = talus_opaque(colour);
}

/* Rises from the ground to (top_x, top_y), bending outwards and tapering to a point. */
static void draw_stem(painter *tree, float top_x, float top_y, float base_radius, int bark)
{
    for (int y = (int)top_y; y < HEIGHT; y++) {
        const float down = ((float)y - top_y) / (HEIGHT - top_y);
        const float spread = talus_maxf(1 - 1.35F * down, 0);
        const float radius =
            0.8F + base_radius * (down + 0.6F * talus_smoothstep(0.93F, 1.05F, down));
        for (int x = -(int)radius - 1; x <= (int)radius; x++) {
            const float across = (float)x / (radius + 1);
            const float brightness =
                0.55F + 0.5F * down * down - 0.35F * across * across + uniform(tree, -0.16F, 0.16F);
            plot(tree, top_x * spread * sqrtf(spread) + (float)x, (float)y,
                 talus_rgb_scale(talus_hex(bark), brightness));
        }
    }
}

static void draw_twigs(painter *tree, float x, float y, float size, float brightness)
{
    for (int twig = 0; twig < 2; twig++) {
        const float lean = uniform(tree, -0.9F, 0.9F), tone = uniform(tree, -0.12F, 0.12F);
        const int length = (int)(size * uniform(tree, 0.2F, 1));
        for (int k = 0; k <= length; k++) {
            const float shade =
                brightness + tone - 0.6F * (float)k / size + uniform(tree, -0.14F, 0.14F);
            plot(
                tree, x + lean * (float)k, y + (float)k,
                talus_rgb_mix(talus_hex(0x122219), talus_hex(0x628448), talus_clampf(shade, 0, 1)));
        }
    }
}

/* `facing` runs from -1 for a branch that points away to 1 for one that points at the eye. */
static void draw_branch(painter *tree, float facing)
{
    enum { WHORLS = 21, CROWN_TOP = 10, CROWN_BOTTOM = 432 };
    const float whorl = floorf(powf(uniform(tree, 0, 1), 0.8F) * WHORLS);
    const float down = (whorl + uniform(tree, 0, 0.7F)) / WHORLS;
    const float length = (4 + 114 * down) * uniform(tree, 0.65F, 1);
    const float side = (uniform(tree, 0, 1) < 0.5F ? -1.0F : 1.0F) * sqrtf(1 - facing * facing);
    const float tone = uniform(tree, 0.12F, 0.3F) + 0.15F * facing;
    for (int step = 0; step < (int)length; step++) {
        const float out = (float)step / length;
        const float droop =
            length * out * ((0.1F + 0.5F * down) - 0.3F * out * out + 0.1F * facing);
        draw_twigs(tree, side * (float)step, talus_mixf(CROWN_TOP, CROWN_BOTTOM, down) + droop,
                   (9 + 13 * down) * (1.1F - 0.8F * out * out), tone + 0.55F * out);
    }
}

static void draw_spruce(painter *tree)
{
    enum { BRANCHES = 380 };
    for (int branch = 0; branch < BRANCHES; branch++) {
        if (branch == BRANCHES / 2)
            draw_stem(tree, 0, 6, 6, 0x52443a);
        draw_branch(tree, -cosf((float)M_PI * ((float)branch + 0.5F) / BRANCHES));
    }
}

/* A flattened heap of leaves, lighter on top. */
static void draw_spray(painter *tree, float x, float y, float brightness)
{
    const float radius = uniform(tree, 15, 30);
    for (int leaf = 0; leaf < (int)(0.3F * radius * radius); leaf++) {
        const float angle = uniform(tree, 0, 2 * (float)M_PI), out = sqrtf(uniform(tree, 0, 1));
        const float across = out * cosf(angle), down = out * sinf(angle);
        const float shade = brightness - 0.24F * down + uniform(tree, -0.16F, 0.16F);
        const talus_rgb colour =
            talus_rgb_mix(talus_hex(0x172a15), talus_hex(0x7c9c48), talus_clampf(shade, 0, 1));
        for (int k = 0; k < 5; k++)
            plot(tree, x + radius * across + (float)(k % 3),
                 y + radius * (0.6F * down + 0.25F * across * across) + (k < 3 ? 0.0F : 1.0F),
                 colour);
    }
}

/* Sprays over an egg-shaped crown, from its far side to its near one. */
static void draw_beech(painter *tree)
{
    enum { SPRAYS = 300, LIMBS = 7 };
    for (int spray = 0; spray < SPRAYS; spray++) {
        for (int limb = 0; spray == SPRAYS / 2 && limb < LIMBS; limb++)
            draw_stem(tree, (float)(2 * limb + 1 - LIMBS) * 19, uniform(tree, 110, 230), 7,
                      0x625c50);
        const float facing = 2 * ((float)spray + 0.5F) / SPRAYS - 1;
        const float angle = uniform(tree, 0, 2 * (float)M_PI);
        const float out = sqrtf(1 - facing * facing) * uniform(tree, 0.72F, 1);
        const float down = out * sinf(angle);
        draw_spray(tree, out * cosf(angle) * (148 + 32 * down), 215 + 192 * down,
                   0.4F + 0.2F * facing - 0.2F * down + uniform(tree, -0.08F, 0.08F));
    }
}

bool talus_tree_bake_species(talus_image *tree, talus_tree_species species, talus_error *error)
{
    if (species != TALUS_TREE_SPRUCE && species != TALUS_TREE_BEECH)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "there is no tree species %d", (int)species);
    const int width = species == TALUS_TREE_SPRUCE ? 256 : 384;
    if (!talus_given(tree, error) || !talus_image_allocate(tree, width, HEIGHT, error))
        return false;
    /* Clear pixels are green too, so that filtering leaves no dark fringe. */
    for (int k = 0; k < width * HEIGHT; k++)
        tree->pixels[k] = (talus_rgba){0x33, 0x50, 0x2d, 0};
    (species == TALUS_TREE_SPRUCE ? draw_spruce : draw_beech)(&(painter){tree, {7}});
    return true;
}

bool talus_tree_bake(talus_image *tree, talus_error *error)
{
    return talus_tree_bake_species(tree, TALUS_TREE_SPRUCE, error);
}
