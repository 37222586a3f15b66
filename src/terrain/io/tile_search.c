/* From paths, folders, patterns and archives to the files that may be tiles, by their names alone.
 */
#include "terrain/io/tiles.h"

#include "terrain/io/raster.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PATH_SIZE = 4200, MAX_DEPTH = 4 };

typedef enum file_kind {
    COMPANION, /* a sidecar or a document */
    UNKNOWN,
    OTHER_DATA, /* such as points or a picture: a tile only where there are no rasters */
    RASTER
} file_kind;

typedef struct search {
    talus_tiles *tiles;
    talus_loader *loader;
    const char *container; /* the folder or archive being listed */
    int depth;
    size_t matches;
    bool failed;
} search;

static bool has_ending(const char *name, const char *endings)
{
    char ending[16];
    for (size_t length; *endings; endings += length + (endings[length] == ' ')) {
        length = strcspn(endings, " ");
        snprintf(ending, sizeof ending, ".%.*s", (int)length, endings);
        if (talus_path_ends_with(name, ending))
            return true;
    }
    return false;
}

static bool is_companion(const char *path, const char *name)
{
    static const char *const DOCUMENTS[] = {"readme", "read_me", "license", "licence", "copying"};
    for (size_t i = 0; i < TALUS_COUNT(DOCUMENTS); i++)
        if (strncasecmp(name, DOCUMENTS[i], strlen(DOCUMENTS[i])) == 0)
            return true;
    /* An Esri grid is a folder of .adf files, each of which GDAL opens as the whole. */
    if (talus_path_ends_with(name, ".adf"))
        return strcasecmp(name, "hdr.adf") != 0;
    return name[0] == '.' || strstr(path, "__MACOSX/") ||
           has_ending(
               name,
               "ovr msk aux aux.xml rrd hdr prj stx tfw tifw pgw pngw jgw jpgw j2w wld "
               "blw sgrd rdc md pdf htm html doc docx rtf json gml kml gpx shp shx dbf cpg md5 "
               "sha256 log db ini talus");
}

static file_kind kind_of(const talus_loader *loader, const char *path)
{
    char name[PATH_SIZE];
    snprintf(name, sizeof name, "%s", talus_path_name(path));
    if (talus_path_ends_with(name, ".gz"))
        name[strlen(name) - strlen(".gz")] = '\0';
    if (is_companion(path, name))
        return COMPANION;
    if (talus_is_srtm_name(name) ||
        has_ending(name, "tif tiff asc bil bsq flt adf dem dt0 dt1 dt2 nc grd gpkg img jp2 bt ter "
                         "sdat ers rst cub hf2 hfz gtx zip tar tgz"))
        return RASTER;
    if (has_ending(name, "png jpg jpeg webp"))
        return loader->image_only ? RASTER : OTHER_DATA;
    return has_ending(name, "xyz txt csv tsv pts dat raw r16 r32 bin vrt lbl exr npy pgm bmp")
               ? OTHER_DATA
               : UNKNOWN;
}

static void add_tile(search *job, const char *path, const char *member, bool listed, bool raster)
{
    talus_tiles *const tiles = job->tiles;
    talus_error *const error = job->loader->error;
    if (job->failed)
        return;
    job->failed = tiles->count == TALUS_MAX_JOINED
                      ? !talus_fail(error, TALUS_ERROR_LIMIT, "has more than %d files to join",
                                    TALUS_MAX_JOINED)
                      : !talus_reserve(&tiles->items, &tiles->capacity, tiles->count + 1,
                                       sizeof *tiles->items, error);
    if (job->failed)
        return;
    const talus_mosaic_tile tile = {strdup(path), member ? strdup(member) : NULL, listed, raster,
                                    .scale = 1};
    tiles->items[tiles->count++] = tile;
    if (!tile.path || (member && !tile.member))
        job->failed = !talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
}

static void visit_member(void *user, const char *member)
{
    search *const job = user;
    const file_kind kind = kind_of(job->loader, member);
    if (kind == RASTER || has_ending(member, "xyz"))
        add_tile(job, job->container, member, false, kind == RASTER);
}

static void add_file(search *job, const char *path, bool listed)
{
    talus_tiles *const tiles = job->tiles;
    const size_t before = tiles->count;
    search members = {.tiles = tiles, .loader = job->loader, .container = path};
    const bool archive = talus_raster_list_archive(path, visit_member, &members);
    job->failed |= members.failed;
    if (tiles->count > before + 1)
        return;
    /* The reader finds the one raster of an archive itself, and also those with other endings. */
    const bool raster = archive ? tiles->count > before && tiles->items[before].raster
                                : kind_of(job->loader, path) == RASTER;
    if (tiles->count > before)
        talus_tile_release(&tiles->items[--tiles->count]);
    add_tile(job, path, NULL, listed, raster);
}

static void visit_entry(void *user, const char *name)
{
    search *const job = user;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s%s%s", job->container,
             *talus_path_name(job->container) == 0 ? "" : "/", name);
    if (job->failed || name[0] == '.')
        return;
    if (!talus_path_ends_with(name, "/")) {
        if (kind_of(job->loader, path) >= OTHER_DATA)
            add_file(job, path, false);
    } else if (job->depth < MAX_DEPTH) {
        search inner = {job->tiles, job->loader, path, .depth = job->depth + 1};
        talus_folder_list(path, visit_entry, &inner);
        job->failed = inner.failed || !talus_loader_report(job->loader, 0);
    }
}

static bool is_folder(const char *path)
{
    talus_file_status status;
    return talus_path_status(path, &status) && status.kind == TALUS_FILE_FOLDER;
}

/* `among_others`: a shell's * lists the sidecars too. */
static void add_path(search *job, const char *path, bool among_others)
{
    if (is_folder(path)) {
        job->container = path;
        talus_folder_list(path, visit_entry, job);
    } else if (!among_others || kind_of(job->loader, path) != COMPANION) {
        add_file(job, path, true);
    }
}

static void visit_match(void *user, const char *path)
{
    search *const job = user;
    job->matches++;
    add_path(job, path, true);
}

static bool add_argument(search *job, const char *path, bool among_others)
{
    if (talus_path_exists(path) || !strpbrk(path, "*?[")) {
        add_path(job, path, among_others);
        return !job->failed;
    }
    job->matches = 0;
    talus_path_match(path, visit_match, job);
    if (job->matches > 0)
        return !job->failed;
    job->loader->error_has_name = true;
    return talus_fail(job->loader->error, TALUS_ERROR_FILE,
                      "%.800s: No such file, and none that matches it as a pattern", path);
}

/* Beside rasters, a table is an index and a picture is a preview. */
static void prefer_rasters(talus_tiles *tiles)
{
    bool any = false;
    for (size_t i = 0; i < tiles->count; i++)
        any |= tiles->items[i].raster;
    size_t kept = 0;
    for (size_t i = 0; i < tiles->count; i++)
        if (!any || tiles->items[i].raster || tiles->items[i].listed)
            tiles->items[kept++] = tiles->items[i];
        else
            talus_tile_release(&tiles->items[i]);
    tiles->count = kept;
}

bool talus_tiles_search(talus_tiles *tiles, talus_loader *loader)
{
    *tiles = (talus_tiles){0};
    search job = {.tiles = tiles, .loader = loader};
    const size_t more = loader->options.more_path_count;
    for (size_t i = 0; i <= more; i++) {
        const char *const *const paths = i == 0 ? &loader->desc->path : loader->options.more_paths;
        const char *const path = paths ? paths[i - (i > 0)] : NULL;
        if (!talus_given(path, loader->error) || !add_argument(&job, path, more > 0))
            return false;
    }
    prefer_rasters(tiles);
    return tiles->count > 0 ||
           talus_fail(loader->error, TALUS_ERROR_FILE, "%s no %s that Talus reads",
                      more == 0 && is_folder(loader->desc->path) ? "is a folder with" : "names",
                      loader->image_only ? "image" : "height file");
}
