#include "terrain/io/foreign.h"

#include "util/byte_order.h"
#include "util/file.h"
#include "util/memory.h"

#include <string.h>
#include <strings.h>

enum { WINDOW = 8192 }; /* bytes looked at, at either end of the file */

typedef struct kind {
    const char *name, *advice;
} kind;

static const char POINT_CLOUD[] = "`pdal translate FILE points.csv` makes points that load";
static const char MESH[] =
    "render it from above to a height map, as Blender can, or save its vertices as x y z text";
static const char VECTOR[] =
    "`gdal_rasterize` or `gdal_grid` makes a GeoTIFF of contours or points";
static const char TRACK[] = "`track` lays it on a terrain, and `gdal_rasterize` or `gdal_grid` "
                            "makes a GeoTIFF of contours or points";
static const char RASTER[] = "`gdal_translate FILE out.tif` makes a GeoTIFF";
static const char PICTURE[] = "save it as PNG or OpenEXR";
static const char ARCHIVE[] = "unpack it, and load what it holds";
static const char SHEET[] = "save the sheet as CSV";
static const char DOWNLOAD[] = "the download may have failed or needed a login: read it, and fetch "
                               "the file again";
static const char DOCUMENT[] = "it holds no heights: look for the data that it was made from";

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    size_t at;
    const char *bytes;
    size_t size;
    kind kind;
} SIGNATURES[] = {
    {0, BYTES("ASTM-E57"), {"an E57 point cloud", POINT_CLOUD}},
    {0, BYTES("# .PCD"), {"a PCD point cloud", POINT_CLOUD}},
    {0, BYTES("ply\n"), {"a PLY mesh or point cloud", MESH}},
    {0, BYTES("ply\r"), {"a PLY mesh or point cloud", MESH}},
    {0, BYTES("glTF"), {"a glTF mesh", MESH}},
    {0, BYTES("Kaydara FBX"), {"an FBX mesh", MESH}},
    {0, BYTES("; FBX"), {"an FBX mesh", MESH}},
    {0, BYTES("BLENDER"), {"a Blender scene", MESH}},
    {0, BYTES("PXR-USDC"), {"a USD scene", MESH}},
    {0, BYTES("#usda"), {"a USD scene", MESH}},
    {0, BYTES("\0\0\x27\x0a\0\0\0\0"), {"a shapefile", VECTOR}},
    {0, BYTES("fgb\3fgb"), {"a FlatGeobuf file of vectors", VECTOR}},
    {0, BYTES("AC10"), {"an AutoCAD drawing", "export its points as CSV"}},
    {0, BYTES("GRIB"), {"a GRIB file", RASTER}},
    {0, BYTES("\x0e\x03\x13\x01"), {"an HDF4 file", RASTER}},
    {0, BYTES("NITF0"), {"an NITF image", RASTER}},
    {0, BYTES("msid"), {"a MrSID image", RASTER}},
    {0, BYTES("MATLAB "), {"a MATLAB file", "save the matrix with writematrix"}},
    {0, BYTES("PAR1"), {"a Parquet table", "save it as CSV"}},
    {0, BYTES("\xd0\xcf\x11\xe0"), {"an Excel or other Office file", SHEET}},
    {0, BYTES("%PDF-"), {"a PDF document", DOCUMENT}},
    {0, BYTES("7z\xbc\xaf\x27\x1c"), {"a 7z archive", ARCHIVE}},
    {0, BYTES("Rar!\x1a\x07"), {"a RAR archive", ARCHIVE}},
    {0, BYTES("\xfd\x37zXZ\0"), {"an xz archive", ARCHIVE}},
    {0, BYTES("BZh"), {"a bzip2 archive", ARCHIVE}},
    {0, BYTES("\x28\xb5\x2f\xfd"), {"a Zstandard archive", ARCHIVE}},
    {257, BYTES("ustar"), {"a tar archive", ARCHIVE}},
    {0, BYTES("#?RADIANCE"), {"a Radiance HDR picture", PICTURE}},
    {0, BYTES("#?RGBE"), {"a Radiance HDR picture", PICTURE}},
    {0, BYTES("DDS |"), {"a DDS texture", PICTURE}},
    {0, BYTES("\xabKTX"), {"a KTX texture", PICTURE}},
    {0, BYTES("gimp xcf"), {"a GIMP document", PICTURE}},
    {0, BYTES("qoif"), {"a QOI picture", PICTURE}},
    {0, BYTES("P1\n"), {"a PBM picture of one bit", PICTURE}},
    {0, BYTES("P4\n"), {"a PBM picture of one bit", PICTURE}},
    {0, BYTES("P7\n"), {"a PAM picture", PICTURE}},
    {0, BYTES("\0\0\0\x0cJXL "), {"a JPEG XL picture", PICTURE}},
    {4, BYTES("ftypavif"), {"an AVIF picture", PICTURE}},
    {4, BYTES("ftyphei"), {"a HEIF picture", PICTURE}},
    {4, BYTES("ftypmif1"), {"a HEIF picture", PICTURE}},
    {12, BYTES("CgBI"), {"Apple's variant of PNG", "save it as an ordinary PNG"}},
    {0, BYTES("version https://git-lfs"), {"a Git LFS pointer", "`git lfs pull` fetches the data"}},
};

/* Text that begins with `opening`, after any white space, and holds `mark`. The first fit counts.
 */
static const struct {
    const char *opening, *mark;
    kind kind;
} TEXTS[] = {
    {"<", "<gpx", {"a GPX track", TRACK}},
    {"<", "<kml", {"a KML document", TRACK}},
    {"<", "<osm", {"an OpenStreetMap extract", VECTOR}},
    {"<", "<LandXML", {"a LandXML surface", "export it as a GeoTIFF, or its points as CSV"}},
    {"<", "<COLLADA", {"a COLLADA mesh", MESH}},
    {"<", "<html", {"a web page", DOWNLOAD}},
    {"<!doctype html", "", {"a web page", DOWNLOAD}},
    {"<", "<svg", {"an SVG drawing", PICTURE}},
    {"<", "<Error>", {"a server's error message", DOWNLOAD}},
    {"<", "ExceptionReport", {"a server's error message", DOWNLOAD}},
    {"", "404: Not Found", {"a server's error message", DOWNLOAD}},
    {"", "404 Not Found", {"a server's error message", DOWNLOAD}},
    {"Not Found", "", {"a server's error message", DOWNLOAD}},
    {"{", "\"Feature", {"a GeoJSON file", TRACK}},
    {"{", "\"coordinates\"", {"a GeoJSON file", TRACK}},
    {"{", "\"asset\"", {"a glTF mesh", MESH}},
    {"{", "\"accessors\"", {"a glTF mesh", MESH}},
    {"{", "\"message\"", {"a server's error message", DOWNLOAD}},
    {"{", "\"error\"", {"a server's error message", DOWNLOAD}},
    {"{", "\":", {"a JSON document", "save its heights as CSV"}},
    {"solid", "facet", {"an STL mesh", MESH}},
    {"0", "\nSECTION", {"a DXF drawing", VECTOR}},
    {"999", "\nSECTION", {"a DXF drawing", VECTOR}},
};

/* Zip files, by the end of a member's name. The first row that any member fits counts. */
static const struct {
    const char *ending;
    kind kind;
} MEMBERS[] = {
    {"xl/workbook.xml", {"an Excel workbook", SHEET}},
    {"content.xml", {"an OpenDocument file", SHEET}},
    {"word/document.xml", {"a Word document", DOCUMENT}},
    {"3dmodel.model", {"a 3MF mesh", MESH}},
    /* Rasters often come with their outline as a shapefile. The reader's own error stands. */
    {".tif", {0}},
    {".tiff", {0}},
    {".hgt", {0}},
    {".asc", {0}},
    {".img", {0}},
    {".hdr", {0}},
    {".adf", {0}},
    {".dem", {0}},
    {".xyz", {0}},
    {".csv", {0}},
    {".npy", {0}},
    {".las", {"a zipped LAS point cloud", POINT_CLOUD}},
    {".laz", {"a zipped LAZ point cloud", POINT_CLOUD}},
    {".shp", {"a zipped shapefile", VECTOR}},
    {".kml", {"a KMZ document", TRACK}},
    {".stl", {"a zipped STL mesh", MESH}},
    {".obj", {"a zipped OBJ mesh", MESH}},
};

/* Fills `bytes` from that place in the file, and puts a zero after them. */
static size_t read_window(const talus_loader *loader, size_t at, uint8_t bytes[WINDOW + 1])
{
    const bool found = talus_stream_seek(loader->stream, (int64_t)at, SEEK_SET);
    const size_t size = found ? fread(bytes, 1, WINDOW, loader->stream) : 0;
    bytes[size] = 0;
    return size;
}

/* A zip file ends with a directory, which has an entry for each member. */
static kind kind_of_zip(const talus_loader *loader)
{
    enum { NAME_SIZE_AT = 28, NAME_AT = 46 };
    uint8_t tail[WINDOW + 1];
    const size_t size =
        read_window(loader, loader->size > WINDOW ? loader->size - WINDOW : 0, tail);
    size_t best = TALUS_COUNT(MEMBERS);
    for (size_t at = 0; at + NAME_AT < size; at++) {
        if (memcmp(tail + at, "PK\1\2", 4) != 0)
            continue;
        char name[512];
        snprintf(name, sizeof name, "%.*s", (int)talus_little_endian(tail + at + NAME_SIZE_AT, 2),
                 (const char *)tail + at + NAME_AT);
        for (size_t i = 0; i < best; i++)
            if (talus_path_ends_with(name, MEMBERS[i].ending))
                best = i;
    }
    return best < TALUS_COUNT(MEMBERS) ? MEMBERS[best].kind : (kind){0};
}

static bool begins_with(const char *text, const char *opening)
{
    return strncasecmp(text, opening, strlen(opening)) == 0;
}

static kind kind_of_text(const char *text)
{
    text += strspn(text, "\xef\xbb\xbf \t\r\n");
    for (size_t i = 0; i < TALUS_COUNT(TEXTS); i++)
        for (const char *at = text; *at && begins_with(text, TEXTS[i].opening); at++)
            if (begins_with(at, TEXTS[i].mark))
                return TEXTS[i].kind;
    const char *const vertex = strstr(text, "\nv ");
    return vertex && strstr(vertex + 1, "\nv ") ? (kind){"an OBJ mesh", MESH} : (kind){0};
}

/* SQLite keeps the text of its schema anywhere in the file, and a GeoPackage of rasters has tables
 * with a column of tiles. */
static bool holds_tiles(const talus_loader *loader)
{
    static const char COLUMN[] = "tile_data";
    enum { LENGTH = sizeof COLUMN - 1, FURTHEST = 1 << 26 };
    uint8_t bytes[WINDOW + 1];
    for (size_t at = 0; at < loader->size && at < FURTHEST; at += WINDOW - LENGTH) {
        const size_t size = read_window(loader, at, bytes);
        for (size_t i = 0; i + LENGTH <= size; i++)
            if (memcmp(bytes + i, COLUMN, LENGTH) == 0)
                return true;
    }
    return false;
}

/* One that is cut off may have lost that text. */
static bool is_vector_geopackage(const talus_loader *loader, const uint8_t *head)
{
    enum { PAGE_SIZE_AT = 16, PAGES_AT = 28, APPLICATION_AT = 68 };
    return memcmp(head, "SQLite format 3", 16) == 0 &&
           memcmp(head + APPLICATION_AT, "GP", 2) == 0 &&
           loader->size >=
               talus_big_endian(head + PAGE_SIZE_AT, 2) * talus_big_endian(head + PAGES_AT, 4) &&
           !holds_tiles(loader);
}

static kind kind_of(const talus_loader *loader)
{
    enum { LAS_FORMAT_AT = 104, LAS_COMPRESSED = 0x80, STL_HEADER = 84, STL_FACET = 50 };
    enum { GZIP = 0x1f, DBASE = 3 };
    uint8_t head[WINDOW + 1] = {0};
    const size_t size = read_window(loader, 0, head);
    if (memcmp(head, "LASF", 4) == 0)
        return (kind){head[LAS_FORMAT_AT] & LAS_COMPRESSED ? "a LAZ point cloud"
                                                           : "a LAS point cloud",
                      POINT_CLOUD};
    if (memcmp(head, "PK\3\4", 4) == 0)
        return kind_of_zip(loader);
    if (is_vector_geopackage(loader, head))
        return (kind){"a GeoPackage of vectors", VECTOR};
    const char *const path = loader->desc->path;
    if (head[0] == GZIP &&
        (talus_path_ends_with(path, ".tar.gz") || talus_path_ends_with(path, ".tgz")))
        return (kind){"a tar archive", ARCHIVE};
    if (head[0] == DBASE && talus_path_ends_with(path, ".dbf"))
        return (kind){"a dBASE table, such as a shapefile has", VECTOR};
    for (size_t i = 0; i < TALUS_COUNT(SIGNATURES); i++)
        if (SIGNATURES[i].at + SIGNATURES[i].size <= size &&
            memcmp(head + SIGNATURES[i].at, SIGNATURES[i].bytes, SIGNATURES[i].size) == 0)
            return SIGNATURES[i].kind;
    const uint64_t facets = talus_little_endian(head + STL_HEADER - 4, 4);
    if (facets > 0 && loader->size == STL_HEADER + STL_FACET * facets)
        return (kind){"an STL mesh", MESH};
    return strlen((const char *)head) == size ? kind_of_text((const char *)head) : (kind){0};
}

void talus_explain_foreign(const talus_loader *loader)
{
    talus_error *const error = loader->error;
    if (!error || error->code == TALUS_ERROR_CANCELLED)
        return;
    const kind found = kind_of(loader);
    if (found.name)
        talus_error_set(error, TALUS_ERROR_FORMAT, "is %s, which Talus does not load%s; %s",
                        found.name, loader->image_only ? " as a picture" : " as terrain",
                        loader->image_only && found.advice != DOWNLOAD && found.advice != ARCHIVE
                            ? "use PNG, JPEG or GeoTIFF"
                            : found.advice);
}
