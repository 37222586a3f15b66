#include "support/test_source.h"

#include "support/support.h"
#include "terrain/paging/pages.h"
#include "util/error.h"
#include "util/hash.h"

static bool read_heights(void *user, talus_region region, float *heights, talus_error *error)
{
    test_source *const source = user;
    const uint64_t random = talus_hash_word(1, (uint64_t)atomic_fetch_add(&source->reads, 1));
    talus_sleep_ms((double)(random % 1000) * source->most_delay_us / 1e6);
    const talus_region failed = talus_region_meet(region, source->failing);
    if (source->fails && failed.width > 0 && failed.height > 0)
        return talus_fail(error, TALUS_ERROR_FILE, "the test's disk has failed");
    const talus_height_view view = talus_terrain_heights(source->terrain);
    for (int row = region.row; row < region.row + region.height; row++)
        for (int column = region.column; column < region.column + region.width; column++)
            *heights++ = talus_height_is_void(&view, column, row)
                             ? NAN
                             : talus_height_at(&view, column, row);
    return true;
}

static void release(void *user)
{
    ((test_source *)user)->releases++;
}

talus_height_source height_source_of(test_source *source)
{
    const talus_terrain *const terrain = source->terrain;
    return (talus_height_source){sizeof(talus_height_source),
                                 terrain->width,
                                 terrain->height,
                                 terrain->cell_x,
                                 terrain->cell_y,
                                 .read = read_heights,
                                 .release = release,
                                 .user = source,
                                 .name = source->name,
                                 .version = source->version};
}

talus_paged *page_source(test_source *source)
{
    const talus_height_source heights = height_source_of(source);
    const talus_paging paging = {sizeof paging, .memory = source->memory, .index_folder = "index"};
    talus_error error;
    talus_paged *const paged = talus_paged_create(
        &(talus_paged_desc){sizeof(talus_paged_desc), &heights, &paging, .compute.threads = 4},
        &error);
    require(paged, "%s", error.message);
    return paged;
}

static double want_all(void *user, talus_page_key key, talus_page_bounds bounds)
{
    (void)user;
    (void)bounds;
    return key.level + 1;
}

void load_all_pages(talus_paged *paged)
{
    do
        talus_pages_update(paged, want_all, NULL);
    while (talus_paged_describe(paged).pending > 0 &&
           talus_paged_wait(paged, (talus_progress){0}, NULL));
}
