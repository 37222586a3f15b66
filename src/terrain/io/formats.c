#include "terrain/io/formats.h"

#include "terrain/io/ascii_grid.h"
#include "util/byte_order.h"
#include "util/file.h"
#include "util/memory.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { HEAD_SIZE = 1024 };

static bool has_ending(const char *path, const char *const *endings)
{
    while (*endings && !talus_path_ends_with(path, *endings))
        endings++;
    return *endings != NULL;
}

/* Surfer and ZMap grids are text too, and are often named like points. */
static bool is_text_grid(const char *head)
{
    head += strspn(head, "\xef\xbb\xbf \t\r\n");
    return strncasecmp(head, "DSAA", 4) == 0 || (*head == '!' && strstr(head, "\n@"));
}

static bool is_web_page(const char *head)
{
    head += strspn(head, " \t\r\n");
    return strncasecmp(head, "<!doctype html", 14) == 0 || strncasecmp(head, "<html", 5) == 0;
}

static talus_format format_by_signature(const char *head, size_t size)
{
    static const struct {
        const char *bytes;
        size_t size;
        talus_format format;
    } SIGNATURES[] = {
        {"\x89PNG", 4, TALUS_FORMAT_PNG},      {"\xff\xd8\xff", 3, TALUS_FORMAT_JPEG},
        {"GIF8", 4, TALUS_FORMAT_GIF},         {"8BPS", 4, TALUS_FORMAT_PSD},
        {"\x0a\x05\x01", 3, TALUS_FORMAT_PCX}, {"v/1\x01", 4, TALUS_FORMAT_EXR},
        {"\x93NUMPY", 6, TALUS_FORMAT_NPY},
    };
    for (size_t i = 0; i < TALUS_COUNT(SIGNATURES); i++)
        if (memcmp(head, SIGNATURES[i].bytes,
                   size < SIGNATURES[i].size ? size : SIGNATURES[i].size) == 0)
            return SIGNATURES[i].format;
    return TALUS_FORMAT_RASTER;
}

/* Whether an ENVI or Esri header lies beside the file, as dem.hdr or as dem.raw.hdr. Radiance
 * pictures have that ending too. */
static bool has_header(const char *path)
{
    const char *const dot = strrchr(path, '.');
    for (int k = 0; dot && k < 4; k++) {
        char name[4200], text[HEAD_SIZE + 1] = {0};
        snprintf(name, sizeof name, "%.*s.%s", (int)(k % 2 ? strlen(path) : (size_t)(dot - path)),
                 path, k / 2 ? "HDR" : "hdr");
        FILE *const stream = talus_file_open(name, &(size_t){0}, NULL);
        if (!stream)
            continue;
        const size_t size = fread(text, 1, HEAD_SIZE, stream);
        fclose(stream);
        for (size_t i = 0; i < size; i++)
            if ((i == 0 && strncmp(text, "ENVI", 4) == 0) || strncasecmp(text + i, "ncols", 5) == 0)
                return true;
    }
    return false;
}

/* Whether the file is bare samples that a header describes. A .dat file may be text instead. */
static bool is_described(const talus_load_desc *desc, const char *head, size_t size)
{
    static const char *const BARE[] = {".raw", ".r8",  ".r16", ".r32", ".bin",
                                       ".bil", ".bsq", ".flt", ".img", NULL};
    bool binary = false;
    for (size_t i = 0; i < size; i++)
        binary |= (head[i] < ' ' || head[i] > '~') && !isspace((unsigned char)head[i]);
    return !desc->width && !desc->bits && desc->endian == TALUS_ENDIAN_AUTO &&
           (has_ending(desc->path, BARE) || (binary && talus_path_ends_with(desc->path, ".dat"))) &&
           has_header(desc->path);
}

/* Signatures so short that they count only where the name says nothing. */
static talus_format format_by_weak_signature(const char *head)
{
    if (memcmp(head, "BM", 2) == 0 && memcmp(head + 6, "\0\0\0", 4) == 0 && head[14] >= 12 &&
        memcmp(head + 15, "\0\0", 3) == 0)
        return TALUS_FORMAT_BMP;
    const bool is_pnm = head[0] == 'P' && strspn(head + 1, "2356fF") == 1 &&
                        strspn(head + 2, " \r\n") > 0 && strspn(head + 2, " \r\n#0123456789") > 1;
    return is_pnm ? TALUS_FORMAT_PNM : TALUS_FORMAT_RASTER;
}

talus_format talus_format_of(const talus_loader *loader)
{
    static const char *const RAW[] = {".raw", ".r8", ".r16", ".r32", NULL};
    static const char *const TABLES[] = {".txt", ".xyz", ".csv", ".tsv", NULL};
    static const char *const MAYBE_TABLES[] = {".asc", ".dat", ".pts", NULL};
    static const char *const PNM[] = {".pgm", ".ppm", ".pnm", ".pfm", NULL};
    static const char *const BMP[] = {".bmp", ".dib", ".rle", NULL};
    static const char *const RASTERS[] = {".tif", ".tiff", ".hgt", ".asc", ".zip", ".gz", NULL};

    const talus_load_desc *const desc = loader->desc;
    char head[HEAD_SIZE + 1] = {0};
    const size_t size = fread(head, 1, HEAD_SIZE, loader->stream);
    rewind(loader->stream);
    if (is_described(desc, head, size))
        return TALUS_FORMAT_RASTER;
    /* RAW has no header, so it may begin like anything but a web page saved in its place. */
    const bool has_layout = desc->width || desc->bits || desc->endian != TALUS_ENDIAN_AUTO;
    if ((has_ending(desc->path, RAW) && !is_web_page(head)) ||
        (has_layout && talus_path_ends_with(desc->path, ".dat")))
        return TALUS_FORMAT_RAW;
    const talus_format by_signature = format_by_signature(head, size);
    if (by_signature != TALUS_FORMAT_RASTER)
        return by_signature;
    if (has_ending(desc->path, PNM))
        return TALUS_FORMAT_PNM;
    /* Neither has a signature long enough to go by, but each may bear the other's name. */
    if (has_ending(desc->path, BMP) || talus_path_ends_with(desc->path, ".tga"))
        return head[0] == 'B' && head[1] == 'M' ? TALUS_FORMAT_BMP : TALUS_FORMAT_TGA;
    if (talus_path_ends_with(desc->path, ".pcx"))
        return TALUS_FORMAT_PCX;
    if (talus_path_ends_with(desc->path, ".npy"))
        return TALUS_FORMAT_NPY;
    /* The .hdr of a binary grid has the same keys. As an image, an ASCII grid is GDAL's. */
    if (talus_is_ascii_grid(head) && !talus_path_ends_with(desc->path, ".hdr"))
        return loader->image_only ? TALUS_FORMAT_RASTER : TALUS_FORMAT_ASCII_GRID;
    if (has_ending(desc->path, TABLES) ||
        ((has_ending(desc->path, MAYBE_TABLES) || loader->options.layout) && strlen(head) == size))
        return is_text_grid(head) ? TALUS_FORMAT_RASTER : TALUS_FORMAT_TABLE;
    return has_layout && !has_ending(desc->path, RASTERS) ? TALUS_FORMAT_RAW
                                                          : format_by_weak_signature(head);
}

static bool has_sibling(const char *path, size_t kept, const char *ending)
{
    char sibling[4200];
    snprintf(sibling, sizeof sibling, "%.*s%s", (int)kept, path, ending);
    size_t size;
    FILE *const stream = talus_file_open(sibling, &size, NULL);
    if (stream)
        fclose(stream);
    return stream != NULL;
}

bool talus_has_world_file(const char *path)
{
    const char *const dot = strrchr(path, '.');
    if (!dot || !dot[1])
        return false;
    const size_t stem = (size_t)(dot + 1 - path), length = strlen(path);
    const bool upper = dot[1] >= 'A' && dot[1] <= 'Z';
    const char contracted[] = {dot[1], path[length - 1], upper ? 'W' : 'w', '\0'};
    return has_sibling(path, stem, contracted) || has_sibling(path, length, contracted + 2) ||
           has_sibling(path, stem, upper ? "WLD" : "wld");
}

bool talus_has_aux_xml(const char *path)
{
    return has_sibling(path, strlen(path), ".aux.xml");
}

bool talus_png_needs_aux_xml(const talus_loader *loader)
{
    enum { WIDTH_AT = 16, HEIGHT_AT = 20, MOST_PIXELS = 1 << 25 };
    uint8_t head[HEIGHT_AT + 4];
    const bool read = fread(head, sizeof head, 1, loader->stream) == 1;
    rewind(loader->stream);
    return read &&
           talus_big_endian(head + WIDTH_AT, 4) * talus_big_endian(head + HEIGHT_AT, 4) >
               MOST_PIXELS &&
           talus_has_aux_xml(loader->desc->path);
}

/* A browser may put " (1)" or ".1" after the ending. Any other ending makes it another file. */
bool talus_is_srtm_name(const char *name)
{
    const char *const end = name + strlen(name) - (talus_path_ends_with(name, ".gz") ? 3 : 0);
    for (const char *at = end; at-- > name;)
        if (at[0] == '.' && isalpha((unsigned char)at[1]))
            return strncasecmp(at, ".hgt", 4) == 0 && !isalpha((unsigned char)at[4]);
    return false;
}
