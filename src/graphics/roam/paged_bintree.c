/* The bintree of a paged terrain. It measures nothing, as the pages come with their bounds. */
#include "graphics/roam/paged_bintree.h"

#include "graphics/roam/default_variance.h"
#include "util/error.h"
#include "util/memory.h"

static void take_settings(talus_bintree *tree)
{
    tree->water_level = talus_water_level(tree->terrain);
    tree->flood = talus_paged_flood(tree->paged);
}

talus_bintree *talus_bintree_create_paged(talus_paged *paged, const talus_compute *compute,
                                          talus_error *error)
{
    talus_bintree *const tree =
        talus_given(paged, error) ? talus_allocate(1, sizeof *tree, error) : NULL;
    if (!tree)
        return NULL;
    tree->paged = paged;
    tree->terrain = talus_paged_frame(paged);
    tree->compute = compute ? *compute : (talus_compute){0};
    talus_bintree_lay_out(tree);
    take_settings(tree);
    tree->default_variance = talus_default_variance(tree);
    return tree;
}

void talus_paged_bintree_sync(talus_bintree *tree)
{
    talus_paged_sync(tree->paged);
    if (!talus_bintree_is_behind(tree))
        return;
    const bool flooded = !isnan(tree->flood) || !isnan(talus_paged_flood(tree->paged));
    take_settings(tree);
    tree->revision++;
    if (flooded)
        tree->default_variance = talus_default_variance(tree);
}
