/* Terrain larger than memory, read a page at a time from its files or from a source of your own.
 *
 * It has the world of talus/terrain.h, and cannot be edited. *Level* k is every 2^k-th column and
 * row, and then the last. Coarse levels come from an *index*, which the first use builds.
 *
 * The functions that wait for the source may run on any thread at any time until the terrain is
 * destroyed, even during a call that takes it by a plain pointer. They fail as the source does, or
 * with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY. */
#ifndef TALUS_PAGED_H
#define TALUS_PAGED_H

#include "talus/load.h"
#include "talus/measure.h"

#define TALUS_MAX_PAGED_SIDE ((1 << 20) + 1)
#define TALUS_MIN_PAGED_MEMORY (16 << 20)

typedef struct talus_paged talus_paged;

/* Where the heights come from. */
typedef struct talus_height_source {
    size_t size;
    int width, height;     /* in samples, 2 or more */
    double cell_x, cell_y; /* as in talus_terrain_desc */
    /* Gives a region's heights, north row first with no padding, and NaN where there are none. A
     * sample must be the same in every read. Several threads call it at once. */
    bool (*read)(void *user, talus_region region, float *heights, talus_error *error);
    /* May be NULL. Quickly gives rough heights from corner to corner, or returns false. */
    bool (*read_preview)(void *user, int width, int height, float *heights);
    void (*release)(void *user); /* may be NULL; called once, also if no terrain is made */
    void *user;
    int block_width; /* if narrower regions take as long to read as one this wide; else 0 */
    /* The index is stored under this name, and built again when `version` differs. With NULL it is
     * kept in memory. */
    const char *name;
    uint64_t version;
} talus_height_source;

typedef enum talus_paging_mode {
    TALUS_PAGING_AUTO, /* page what would not fit in `memory`, or is past a terrain's limits */
    TALUS_PAGING_ON,
    TALUS_PAGING_OFF
} talus_paging_mode;

typedef struct talus_paging {
    size_t size;
    talus_paging_mode mode; /* for talus_load_or_page */
    /* In bytes, for the pages and for GDAL's cache. 0: half of the machine's, of which a paged
     * terrain uses 1 GiB at most. */
    uint64_t memory;
    const char *index_folder; /* NULL: `talus` in the user's cache folder */
    /* May be NULL. Before an index is built, this gets a small terrain with the same world, which
     * is the receiver's to destroy; or NULL if the source has no overviews. */
    void (*preview)(void *user, talus_terrain *terrain);
    void *user;
} talus_paging;

typedef struct talus_paged_desc {
    size_t size;
    const talus_height_source *source;
    const talus_paging *paging; /* may be NULL */
    talus_compute compute;
    talus_progress progress;
    talus_notes notes; /* of an index that is built, or cannot be stored */
} talus_paged_desc;

/* Reads every sample once, unless there is an index. Fails with any talus_status. */
TALUS_API talus_paged *talus_paged_create(const talus_paged_desc *desc, talus_error *error);

/* What a resident terrain of that size takes, with its bintree. */
TALUS_API double talus_resident_bytes(int width, int height);

/* One of the two is set. */
typedef struct talus_loaded {
    talus_terrain *resident;
    talus_paged *paged;
} talus_loaded;

/* talus_terrain_load_with, or a paged terrain over the same files; their headers decide which.
 * `options` and `paging` may be NULL. Fails in the same ways, leaving both NULL, and with
 * TALUS_ERROR_UNSUPPORTED if a file that can only be read whole is to be paged. */
TALUS_API bool talus_load_or_page(const talus_load_desc *desc, const talus_load_options *options,
                                  const talus_paging *paging, talus_loaded *loaded,
                                  talus_error *error);

/* Waits for the reads that have begun. Destroy what was made from the terrain first. */
TALUS_API void talus_paged_destroy(talus_paged *paged);

typedef struct talus_paged_info {
    int width, height, levels;
    double cell_x, cell_y;
    double min, max; /* of all the heights, not exaggerated */
    bool has_voids;
    uint64_t index_bytes;
    bool index_is_stored, index_was_built;
    uint64_t memory, resident_bytes; /* the limit, and what is in use */
    /* As of the last update, in pages: those that are wanted and still to come, that could not be
     * read, and that are wanted but have no room. While all are 0, error bounds hold. */
    size_t pending, failed, refused;
    uint64_t revision; /* changes whenever a page comes or goes */
} talus_paged_info;

TALUS_API talus_paged_info talus_paged_describe(const talus_paged *paged);

/* A resident terrain of at most 1025 samples a side, which lives as long as the paged one. It has
 * the same world, georeference, sources and range of heights, so it serves for degrees, tracks,
 * cameras and colour scales. Set the exaggeration, the sea and the void mode on it, and then call
 * talus_paged_sync. Do not edit or destroy it.
 *
 * Its heights at points, rays and holes at points come from the finest pages that are in memory,
 * and so do talus/navigation.h and camera paths. They never wait, and must not overlap an update.
 */
TALUS_API talus_terrain *talus_paged_overview(const talus_paged *paged);

/* The same, but those answers come from all the samples, and wait for the source. It is for one
 * thread at a time. If a read fails the answer is the overview's; see talus_paged_next_failure. */
TALUS_API const talus_terrain *talus_paged_exact_overview(const talus_paged *paged);

TALUS_API void talus_paged_sync(talus_paged *paged);

/* Takes effect at the next update. Fails with TALUS_ERROR_ARGUMENT below TALUS_MIN_PAGED_MEMORY,
 * except for 0, which is as in talus_paging. */
TALUS_API bool talus_paged_set_memory(talus_paged *paged, uint64_t bytes, talus_error *error);

/* For a frame: these never wait. */

/* The finest pages round this point of the world are wanted first, from the next update on. */
TALUS_API void talus_paged_focus(talus_paged *paged, double x, double y);

/* Takes in the pages that have been read, and asks for those round the focus. Updating a mesh of
 * the terrain does this too, so call it only in a frame that updates none. */
TALUS_API void talus_paged_update(talus_paged *paged);

/* Gives the next failure of a read that could not report it, or returns false. Each cause comes
 * once. */
TALUS_API bool talus_paged_next_failure(talus_paged *paged, talus_error *error);

/* These wait for the source. */

/* Until the pages that the last update asked for are read. The next may then want finer ones, so
 * update and wait in turn while any are `pending`. Fails only with TALUS_ERROR_CANCELLED. */
TALUS_API bool talus_paged_wait(const talus_paged *paged, talus_progress progress,
                                talus_error *error);

/* All the samples of a level; zeros if there is no such level. */
TALUS_API talus_region talus_paged_level(const talus_paged *paged, int level);

/* A region of a level's samples as a terrain of your own, with its georeference, voids, sea and
 * exaggeration. `centre`, which may be NULL, gets the place of its origin in the paged world. Its
 * triangles are the level's if the region's column and row add up to an even number. Its cells are
 * all alike, so a level's last column and row may lie less than a cell too far out. */
TALUS_API talus_terrain *talus_paged_read(const talus_paged *paged, int level, talus_region region,
                                          talus_vec2 *centre, talus_error *error);

/* All of the finest level that fits in the memory limit, as a terrain of your own with the same
 * world and sources. `level`, which may be NULL, gets which that is. */
TALUS_API talus_terrain *talus_paged_read_whole(const talus_paged *paged, int *level,
                                                talus_error *error);

/* As on a resident terrain, on all the samples. `hit` is NaN for a miss. */
TALUS_API bool talus_paged_height(const talus_paged *paged, double x, double y, double *z,
                                  talus_error *error);
TALUS_API bool talus_paged_ray(const talus_paged *paged, talus_vec3 origin, talus_vec3 direction,
                               double max_length, talus_vec3 *hit, talus_error *error);
TALUS_API bool talus_paged_probe(const talus_paged *paged, double x, double y, talus_probe *probe,
                                 talus_error *error);
TALUS_API bool talus_paged_profile(const talus_paged *paged, const talus_profile_desc *desc,
                                   talus_profile *profile, talus_error *error);

#endif
