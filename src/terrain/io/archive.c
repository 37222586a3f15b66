#include "terrain/io/archive.h"

#include "terrain/io/text_points.h"
#include "terrain/io/units.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unzip.h>
#include <zlib.h>

enum {
    CHUNK = 1 << 18,
    HEAD_SIZE = 4096,
    NAME_SIZE = 512,
    MAX_MEMBERS = 4096,
    GZIP_WINDOW = 16 + MAX_WBITS, /* zlib's way to ask for gzip */
    ENCRYPTED = 1,
    TABLE_OVER_RASTER = 20 /* how much larger a table must be to count for more than a raster */
};

static const double UNPACKING = 0.2; /* of the load's progress */

/* What a file of that name and content would be, outside the archive. */
static talus_format format_of(const talus_loader *loader, const char *name, char *bytes,
                              size_t size)
{
    char path[4200 + NAME_SIZE];
    snprintf(path, sizeof path, "%s/%s", loader->desc->path, name);
    talus_load_desc desc = *loader->desc;
    desc.path = path;
    const talus_loader member = {.desc = &desc,
                                 .options = loader->options,
                                 .stream = size > 0 ? talus_stream_open_memory(bytes, size) : NULL,
                                 .size = size};
    if (!member.stream)
        return TALUS_FORMAT_RASTER;
    const talus_format format = talus_format_of(&member);
    fclose(member.stream);
    return talus_format_is_array(format) ? format : TALUS_FORMAT_RASTER;
}

/* The points or samples that it holds will need as much again. */
static bool make_room(const talus_loader *loader, talus_unpacked *unpacked, size_t more)
{
    const size_t size = unpacked->size + more;
    return size <= unpacked->capacity ||
           (talus_memory_suffices(2 * (double)size, loader->error) &&
            talus_reserve(&unpacked->bytes, &unpacked->capacity, size, 1, loader->error));
}

/* gzip */

typedef struct inflation {
    const talus_loader *loader;
    z_stream zlib;
    uint8_t *input;
    size_t unread;
    bool ended;
} inflation;

static bool refill(inflation *job)
{
    const size_t size = job->unread < CHUNK ? job->unread : CHUNK;
    job->unread -= size;
    job->zlib.next_in = job->input;
    job->zlib.avail_in = (uInt)size;
    return talus_loader_read(job->loader, job->input, size);
}

/* Goes on until there are `wanted` bytes or more, or the file ends. */
static bool inflate_until(inflation *job, talus_unpacked *unpacked, size_t wanted)
{
    const talus_loader *const loader = job->loader;
    z_stream *const zlib = &job->zlib;
    while (!job->ended && unpacked->size < wanted) {
        if ((zlib->avail_in == 0 && !refill(job)) || !make_room(loader, unpacked, CHUNK) ||
            !talus_loader_report(loader, 1 - (double)job->unread / (double)loader->size))
            return false;
        const uInt room = wanted < CHUNK ? (uInt)wanted : CHUNK;
        zlib->next_out = (Bytef *)unpacked->bytes + unpacked->size;
        zlib->avail_out = room;
        const int status = inflate(zlib, Z_NO_FLUSH);
        unpacked->size += room - zlib->avail_out;
        if (status == Z_BUF_ERROR)
            return talus_loader_fail_cut_off(loader);
        if (status != Z_OK && status != Z_STREAM_END)
            return talus_fail(loader->error, TALUS_ERROR_FORMAT, "is damaged: %s",
                              zlib->msg ? zlib->msg : zError(status));
        /* Files that were joined together are one file to gzip, and zeros may pad the last. */
        if (status == Z_STREAM_END && zlib->avail_in == 0 && !refill(job))
            return false;
        job->ended = status == Z_STREAM_END && (zlib->avail_in == 0 || *zlib->next_in == 0);
        if (status == Z_STREAM_END)
            inflateReset(zlib);
    }
    return true;
}

static bool unpack_gzip(const talus_loader *loader, talus_unpacked *unpacked)
{
    inflation job = {.loader = loader, .unread = loader->size};
    if (inflateInit2(&job.zlib, GZIP_WINDOW) != Z_OK)
        return talus_fail(loader->error, TALUS_ERROR_MEMORY, "out of memory");
    job.input = talus_allocate(CHUNK, 1, loader->error);
    const char *const path = loader->desc->path;
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s", talus_path_name(path));
    if (talus_path_ends_with(name, ".gz"))
        name[strlen(name) - strlen(".gz")] = '\0';
    bool read = job.input && inflate_until(&job, unpacked, HEAD_SIZE);
    if (read)
        unpacked->format = format_of(loader, name, unpacked->bytes, unpacked->size);
    if (read && talus_format_is_array(unpacked->format))
        read = inflate_until(&job, unpacked, SIZE_MAX);
    inflateEnd(&job.zlib);
    free(job.input);
    return read;
}

/* zip */

typedef struct member {
    char name[NAME_SIZE];
    unz64_file_pos position;
    talus_format format;
    double size;
    bool is_coordinates; /* by its name, as x.npy or lon.npy */
} member;

/* The largest member of each kind. */
typedef struct contents {
    member grid, table; /* an array counts as a table */
    member prose;       /* text that has few digits */
    int grids, tables;
    double other_size; /* of the largest that may be a raster for GDAL */
    bool encrypted;
} contents;

static bool is_documentation(const char *name)
{
    static const char *const ENDINGS[] = {"/",     ".prj",      ".xml",   ".pdf",    ".htm",
                                          ".html", ".md",       ".json",  ".gml",    ".doc",
                                          ".docx", ".rtf",      ".shp",   ".shx",    ".dbf",
                                          ".cpg",  ".ds_store", "readme", "license", "licence"};
    for (size_t i = 0; i < TALUS_COUNT(ENDINGS); i++)
        if (talus_path_ends_with(name, ENDINGS[i]))
            return true;
    return strncmp(name, "__MACOSX/", strlen("__MACOSX/")) == 0;
}

static bool is_mostly_numbers(const char *head, size_t size)
{
    size_t digits = 0;
    for (size_t i = 0; i < size; i++)
        digits += head[i] >= '0' && head[i] <= '9';
    return 5 * digits > size;
}

/* NumPy's savez names each member after its array, and meshgrid makes x and y as large as z. */
static bool names_coordinates(const char *name)
{
    const talus_field stem = {name, strcspn(name, ".")};
    return talus_word_length(name, name + stem.length) == stem.length &&
           talus_axis_of_name(stem, &(talus_point_labels){0}) < TALUS_AXIS_Z;
}

static void keep_larger(member *kept, const member *other)
{
    if (kept->size > 0 && kept->is_coordinates != other->is_coordinates ? kept->is_coordinates
                                                                        : other->size > kept->size)
        *kept = *other;
}

static void consider_member(const talus_loader *loader, unzFile zip, contents *found)
{
    member current = {.format = TALUS_FORMAT_RASTER};
    unz_file_info64 info;
    if (unzGetCurrentFileInfo64(zip, &info, current.name, NAME_SIZE - 1, NULL, 0, NULL, 0) !=
            UNZ_OK ||
        is_documentation(current.name))
        return;
    unzGetFilePos64(zip, &current.position);
    current.size = (double)info.uncompressed_size;
    found->encrypted |= (info.flag & ENCRYPTED) != 0;
    char head[HEAD_SIZE];
    int size = 0;
    if (!(info.flag & ENCRYPTED) && unzOpenCurrentFile(zip) == UNZ_OK) {
        size = unzReadCurrentFile(zip, head, sizeof head);
        unzCloseCurrentFile(zip);
    }
    if (size > 0)
        current.format = format_of(loader, current.name, head, (size_t)size);
    current.is_coordinates = current.format == TALUS_FORMAT_NPY && names_coordinates(current.name);
    if (current.format == TALUS_FORMAT_RASTER) {
        found->other_size = current.size > found->other_size ? current.size : found->other_size;
    } else if (current.format == TALUS_FORMAT_ASCII_GRID) {
        keep_larger(&found->grid, &current);
        found->grids++;
    } else if (current.format == TALUS_FORMAT_NPY || is_mostly_numbers(head, (size_t)size)) {
        keep_larger(&found->table, &current);
        found->tables++;
    } else {
        keep_larger(&found->prose, &current);
    }
}

/* NULL if it is better left to GDAL. */
static const member *choose_member(const talus_loader *loader, const contents *found)
{
    if (found->grids > 0 && found->grid.size > found->other_size) {
        if (found->grids > 1)
            talus_loader_note(loader, "it holds %d rasters: took %s", found->grids,
                              found->grid.name);
        return &found->grid;
    }
    if (found->tables > 0 && found->table.size > TABLE_OVER_RASTER * found->other_size) {
        if (found->tables > 1)
            talus_loader_warn(loader, "it holds %d tables: took only %s", found->tables,
                              found->table.name);
        return &found->table;
    }
    return found->prose.size > 0 && found->other_size == 0 ? &found->prose : NULL;
}

/* Leaves a zero after the bytes. */
static bool read_current(const talus_loader *loader, unzFile zip, double size,
                         talus_unpacked *unpacked)
{
    if (!talus_memory_suffices(2 * size, loader->error))
        return false;
    int status = unzOpenCurrentFile(zip);
    for (bool more = status == UNZ_OK; more; more = status > 0) {
        if (!make_room(loader, unpacked, CHUNK + 1) ||
            !talus_loader_report(loader, size > 0 ? (double)unpacked->size / size : 1))
            return false;
        status = unzReadCurrentFile(zip, unpacked->bytes + unpacked->size, CHUNK);
        unpacked->size += status > 0 ? (size_t)status : 0;
        unpacked->bytes[unpacked->size] = '\0';
    }
    return (status == UNZ_OK && (double)unpacked->size == size &&
            unzCloseCurrentFile(zip) == UNZ_OK) ||
           talus_fail(loader->error, TALUS_ERROR_FORMAT,
                      "is damaged: what it holds does not match its checksum");
}

static bool read_sidecars(const talus_loader *loader, unzFile zip, const char *grid,
                          talus_sidecars *sidecars)
{
    enum { ANY_CASE = 2 };
    for (int kind = 0; kind < TALUS_SIDECARS; kind++) {
        char name[2 * NAME_SIZE];
        talus_sidecar_path(grid, (talus_sidecar)kind, name, sizeof name);
        unz_file_info64 info;
        if (unzLocateFile(zip, name, ANY_CASE) != UNZ_OK ||
            unzGetCurrentFileInfo64(zip, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
            continue;
        if (info.uncompressed_size > TALUS_LARGEST_SIDECAR)
            return talus_fail(loader->error, TALUS_ERROR_LIMIT, "%s is past the limit of %d bytes",
                              name, TALUS_LARGEST_SIDECAR);
        talus_unpacked sidecar = {0};
        const bool read = read_current(loader, zip, (double)info.uncompressed_size, &sidecar);
        sidecars->text[kind] = sidecar.bytes;
        if (!read)
            return false;
    }
    return true;
}

static bool unpack_members(talus_loader *loader, unzFile zip, talus_unpacked *unpacked,
                           talus_sidecars *sidecars)
{
    contents found = {0};
    int status = loader->member ? unzLocateFile(zip, loader->member, 1) : unzGoToFirstFile(zip);
    const int most = loader->member ? 1 : MAX_MEMBERS;
    for (int i = 0; i < most && status == UNZ_OK; i++, status = unzGoToNextFile(zip))
        consider_member(loader, zip, &found);
    const member *const chosen = choose_member(loader, &found);
    if (!chosen)
        return !found.encrypted ||
               talus_fail(loader->error, TALUS_ERROR_FORMAT, "has a password; unpack it first");
    unpacked->format = chosen->format;
    unzGoToFilePos64(zip, &chosen->position);
    if (!read_current(loader, zip, chosen->size, unpacked))
        return false;
    talus_loader_begin_stage(loader, UNPACKING);
    return chosen->format != TALUS_FORMAT_ASCII_GRID ||
           read_sidecars(loader, zip, chosen->name, sidecars);
}

/* minizip is lent the loader's stream, in place of a name to open. */
static voidpf lend_stream(voidpf stream, const void *name, int mode)
{
    (void)name;
    (void)mode;
    return stream;
}

static int keep_stream(voidpf opaque, voidpf stream)
{
    (void)opaque;
    (void)stream;
    return 0;
}

static bool unpack_zip(talus_loader *loader, talus_unpacked *unpacked, talus_sidecars *sidecars)
{
    zlib_filefunc64_def functions;
    fill_fopen64_filefunc(&functions);
    functions.zopen64_file = lend_stream;
    functions.zclose_file = keep_stream;
    functions.opaque = loader->stream;
    unzFile zip = unzOpen2_64("", &functions);
    if (!zip)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "has no list of files: it is cut off, or damaged");
    const bool read = unpack_members(loader, zip, unpacked, sidecars);
    unzClose(zip);
    return read;
}

bool talus_archive_unpack(talus_loader *loader, talus_unpacked *unpacked, talus_sidecars *sidecars)
{
    *unpacked = (talus_unpacked){.format = TALUS_FORMAT_RASTER};
    const char *const path = loader->desc->path;
    char magic[4] = {0};
    const bool is_long_enough = fread(magic, sizeof magic, 1, loader->stream) == 1;
    rewind(loader->stream);
    const bool gzip = talus_path_ends_with(path, ".gz") && memcmp(magic, "\x1f\x8b", 2) == 0;
    const bool zip = (talus_path_ends_with(path, ".zip") || talus_path_ends_with(path, ".npz")) &&
                     memcmp(magic, "PK\3\4", 4) == 0;
    const bool for_gdal = loader->member && !talus_path_ends_with(loader->member, ".asc") &&
                          !talus_path_ends_with(loader->member, ".xyz");
    if (!is_long_enough || (!gzip && !zip) || for_gdal)
        return true;
    talus_loader_begin_stage(loader, UNPACKING);
    const bool read = gzip ? unpack_gzip(loader, unpacked) : unpack_zip(loader, unpacked, sidecars);
    rewind(loader->stream);
    return read;
}
