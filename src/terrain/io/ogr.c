/* Reading GPX, KML and GeoJSON with OGR, the vector half of GDAL. It is given the file's bytes in
 * memory, so there is no folder in which it could find other files. */
#include "terrain/io/vector.h"

#include "talus/track.h"
#include "terrain/io/gdal.h"
#include "util/file.h"
#include "util/memory.h"

#include <cpl_http.h>
#include <ogr_api.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 1024, MAX_MEMBERS = 1000 };

/* Those that only vectors need, so that a GDAL without one still reads rasters. */
/* clang-format off */
#define OGR_FUNCTIONS(X)                                                                           \
    X(CPLCalloc) X(CPLHTTPPopFetchCallback) X(CPLHTTPPushFetchCallback) X(CPLIsUTF8) X(CPLRecode)  \
    X(GDALDatasetGetLayer) X(GDALDatasetGetLayerCount) X(OGR_F_Destroy) X(OGR_F_GetFieldAsString)  \
    X(OGR_F_GetFieldIndex) X(OGR_F_GetGeometryRef) X(OGR_G_GetGeometryCount)                       \
    X(OGR_G_GetGeometryRef) X(OGR_G_GetPointCount) X(OGR_G_GetPoints) X(OGR_G_IsEmpty)             \
    X(OGR_L_GetNextFeature) X(OGR_L_GetSpatialRef) X(VSIFCloseL) X(VSIFileFromMemBuffer)           \
    X(VSIIngestFile)             X(VSIUnlink)
/* clang-format on */

typedef struct reader {
    talus_gdal gdal;
    struct {
        OGR_FUNCTIONS(TALUS_GDAL_MEMBER)
    } ogr;
    talus_features *features;
    talus_vector_format format; /* of the document that is being read */
    GIntBig unpacked;           /* bytes, from an archive */
    bool wanted_link;
} reader;

/* Cuts UTF-8 short between characters, and turns control characters into spaces. Returns the
 * length.
 */
static size_t copy_name(char *name, const char *text)
{
    const unsigned char *const bytes = (const unsigned char *)text + strspn(text, " \t\r\n");
    size_t end = strnlen((const char *)bytes, TALUS_MAX_TRACK_NAME), length = 0;
    while (end > 0 && (bytes[end] & 0xC0) == 0x80)
        end--;
    for (size_t i = 0; i < end; i++) {
        const bool c1_control = bytes[i] == 0xC2 && bytes[i + 1] < 0xA0;
        name[length++] = (char)(c1_control || bytes[i] < ' ' || bytes[i] == 0x7F ? ' ' : bytes[i]);
        i += c1_control;
    }
    while (length > 0 && name[length - 1] == ' ')
        length--;
    name[length] = '\0';
    return length;
}

/* Empty if the feature has no such field. The key's letter case does not matter. */
static const char *field_of(const reader *r, OGRFeatureH feature, const char *key)
{
    const int field = r->ogr.OGR_F_GetFieldIndex(feature, key);
    return field < 0 ? "" : r->ogr.OGR_F_GetFieldAsString(feature, field);
}

static bool add_name(reader *r, OGRFeatureH feature)
{
    static const char *const KEYS[] = {"name", "title", "label"};
    const talus_gdal_api *const api = &r->gdal.api;
    talus_features *const all = r->features;
    if (!talus_reserve(&all->names, &all->names_capacity,
                       all->names_size + TALUS_MAX_TRACK_NAME + 1, 1, r->gdal.loader->error))
        return false;
    const char *text = "";
    for (size_t i = 0; i < TALUS_COUNT(KEYS) && !*text; i++)
        text = field_of(r, feature, KEYS[i]);
    /* OGR checks the encoding of XML, but passes on the bytes of JSON. */
    char *const recoded =
        r->ogr.CPLIsUTF8(text, -1) ? NULL : r->ogr.CPLRecode(text, CPL_ENC_ISO8859_1, CPL_ENC_UTF8);
    all->names_size += copy_name(all->names + all->names_size, recoded ? recoded : text) + 1;
    api->VSIFree(recoded);
    return true;
}

/* A collection's members and a polygon's rings each become a part. */
static bool add_geometry(reader *r, OGRGeometryH geometry, size_t name)
{
    talus_error *const error = r->gdal.loader->error;
    /* A point with a NaN is empty. So is a GPX track that has only been started, which is no loss.
     */
    if (r->ogr.OGR_G_IsEmpty(geometry)) {
        r->features->unplaced += r->format == TALUS_VECTOR_GEOJSON;
        return true;
    }
    const int members = r->ogr.OGR_G_GetGeometryCount(geometry);
    for (int i = 0; i < members; i++)
        if (!add_geometry(r, r->ogr.OGR_G_GetGeometryRef(geometry, i), name))
            return false;
    if (members > 0)
        return true;
    talus_features *const all = r->features;
    const size_t count = (size_t)r->ogr.OGR_G_GetPointCount(geometry);
    if (all->point_count + count > TALUS_MAX_TRACK_POINTS)
        return talus_fail(error, TALUS_ERROR_LIMIT, "has more than %d points",
                          TALUS_MAX_TRACK_POINTS);
    if (!talus_reserve(&all->points, &all->point_capacity, all->point_count + count,
                       sizeof *all->points, error) ||
        !talus_reserve(&all->parts, &all->part_capacity, all->part_count + 1, sizeof *all->parts,
                       error))
        return false;
    talus_vec2 *const points = all->points + all->point_count;
    r->ogr.OGR_G_GetPoints(geometry, &points->x, sizeof *points, &points->y, sizeof *points, NULL,
                           0);
    all->parts[all->part_count++] = (talus_feature_part){all->point_count, count, name};
    all->point_count += count;
    return true;
}

/* OGR reports no error for a null coordinate in GeoJSON, but gives the feature no geometry. */
static bool add_feature(reader *r, OGRFeatureH feature)
{
    OGRGeometryH geometry = r->ogr.OGR_F_GetGeometryRef(feature);
    const size_t name = r->features->names_size;
    r->features->unplaced += !geometry && r->format == TALUS_VECTOR_GEOJSON;
    return !geometry || (add_name(r, feature) && add_geometry(r, geometry, name));
}

/* GeoJSON from before RFC 7946 may name a projection. Converts the points from `first` on. */
static bool unproject(reader *r, OGRLayerH layer, size_t first)
{
    const talus_gdal_api *const api = &r->gdal.api;
    OGRSpatialReferenceH crs = r->ogr.OGR_L_GetSpatialRef(layer);
    if (!crs || first == r->features->point_count)
        return true;
    OGRSpatialReferenceH wgs84 = api->OSRNewSpatialReference(NULL);
    api->OSRSetWellKnownGeogCS(wgs84, "WGS84");
    api->OSRSetAxisMappingStrategy(wgs84, OAMS_TRADITIONAL_GIS_ORDER);
    const bool converted = api->OSRIsSame(crs, wgs84) ||
                           talus_gdal_convert(&r->gdal, crs, wgs84, r->features->points + first,
                                              r->features->point_count - first);
    api->OSRDestroySpatialReference(wgs84);
    talus_gdal_forget_failure(&r->gdal);
    /* Degrees on another body have no conversion, and need none. */
    return converted || api->OSRIsGeographic(crs) ||
           talus_fail(r->gdal.loader->error, TALUS_ERROR_FORMAT,
                      "has a coordinate system that cannot be turned into degrees");
}

static bool check_reading(const reader *r)
{
    talus_error *const error = r->gdal.loader->error;
    if (r->wanted_link)
        return talus_fail(error, TALUS_ERROR_FORMAT, "depends on a link, and none is followed");
    /* LIBKML's message starts with the name of the file in memory. */
    const char *const after_name = strstr(r->gdal.failure, ".kml :");
    return !r->gdal.failure[0] ||
           talus_fail(error, TALUS_ERROR_FORMAT, "is damaged or cut off: %s",
                      after_name ? strchr(after_name, ':') + 1 : r->gdal.failure);
}

static bool add_layer(reader *r, OGRLayerH layer, double progress)
{
    const size_t first = r->features->point_count;
    bool added = true;
    for (OGRFeatureH feature; added && (feature = r->ogr.OGR_L_GetNextFeature(layer));) {
        added = add_feature(r, feature) && talus_loader_report(r->gdal.loader, progress);
        r->ogr.OGR_F_Destroy(feature);
    }
    return added && check_reading(r) && unproject(r, layer, first);
}

/* GDAL 3.6 crashes on a track that lacks a time unless its placemark has one, and on a Model in a
 * MultiGeometry; and it makes a polygon of an image. So tracks get a time, and the other two get
 * unknown names, which it skips. Returns the new length, and with `out` NULL only that. */
static size_t mend_kml(const char *kml, char *out)
{
    static const char *const CHANGES[][2] = {{"<gx:Track", "<TimeStamp/><gx:Track"},
                                             {"<gx:MultiTrack", "<TimeStamp/><gx:MultiTrack"},
                                             {"<Model", "<_"},
                                             {"</Model", "</_"},
                                             {"<GroundOverlay", "<_"},
                                             {"</GroundOverlay", "</_"}};
    size_t length = 0;
    while (*kml) {
        const char *text = kml;
        size_t read = 1 + strcspn(kml + 1, "<"), written = read;
        for (size_t i = 0; i < TALUS_COUNT(CHANGES); i++)
            if (strncmp(kml, CHANGES[i][0], strlen(CHANGES[i][0])) == 0) {
                text = CHANGES[i][1];
                read = strlen(CHANGES[i][0]);
                written = strlen(text);
            }
        if (out)
            memcpy(out + length, text, written);
        kml += read;
        length += written;
    }
    return length;
}

/* LIBKML knows gx:Track, but GDAL may lack it, and GDAL's own KML driver knows more encodings. */
static bool read_layers(reader *r, char *text, size_t size, double progress)
{
    const talus_vector_format format = r->format;
    static const struct {
        const char *title, *ending, *drivers[3];
    } FORMATS[] = {[TALUS_VECTOR_GPX] = {"GPX", "gpx", {"GPX"}},
                   [TALUS_VECTOR_KML] = {"KML", "kml", {"LIBKML", "KML"}},
                   [TALUS_VECTOR_GEOJSON] = {"GeoJSON", "geojson", {"GeoJSON"}}};
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "/vsimem/talus%p/track.%s", (void *)r, FORMATS[format].ending);
    r->ogr.VSIFCloseL(r->ogr.VSIFileFromMemBuffer(name, (GByte *)text, size, false));
    GDALDatasetH dataset = NULL;
    for (const char *const *driver = FORMATS[format].drivers; *driver && !dataset; driver++) {
        dataset = r->gdal.api.GDALOpenEx(name, GDAL_OF_VECTOR | GDAL_OF_READONLY,
                                         (const char *[]){*driver, NULL}, NULL, NULL);
        if (dataset && driver > FORMATS[format].drivers)
            talus_gdal_forget_failure(&r->gdal);
    }
    bool read = check_reading(r) &&
                (dataset || talus_fail(r->gdal.loader->error, TALUS_ERROR_FORMAT,
                                       "is not valid %s, or is cut off", FORMATS[format].title));
    /* GPX's last two layers repeat the points of its routes and tracks. */
    const int layers = !read                        ? 0
                       : format == TALUS_VECTOR_GPX ? 3
                                                    : r->ogr.GDALDatasetGetLayerCount(dataset);
    for (int i = 0; read && i < layers; i++)
        read = add_layer(r, r->ogr.GDALDatasetGetLayer(dataset, i), progress);
    if (dataset)
        r->gdal.api.GDALClose(dataset);
    r->ogr.VSIUnlink(name);
    return read;
}

static bool read_document(reader *r, char *bytes, size_t size, double progress)
{
    talus_error *const error = r->gdal.loader->error;
    size_t start;
    const talus_vector_format format = talus_vector_format_of(bytes, &start);
    if (size == start)
        return talus_fail(error, TALUS_ERROR_FORMAT, "is empty");
    if (strncmp(bytes, "\xFF\xFE", 2) == 0 || strncmp(bytes, "\xFE\xFF", 2) == 0)
        return talus_fail(error, TALUS_ERROR_FORMAT, "is UTF-16; save it as UTF-8");
    if (format == TALUS_VECTOR_NONE || format == TALUS_VECTOR_ZIP)
        return talus_fail(error, TALUS_ERROR_FORMAT, "is not GPX, KML, KMZ or GeoJSON");
    r->format = format;
    if (format != TALUS_VECTOR_KML)
        return read_layers(r, bytes + start, size - start, progress);
    char *const kml = talus_allocate(mend_kml(bytes + start, NULL) + 1, 1, error);
    const bool read = kml && read_layers(r, kml, mend_kml(bytes + start, kml), progress);
    free(kml);
    return read;
}

static bool read_member(reader *r, const char *name, double progress)
{
    const talus_gdal_api *const api = &r->gdal.api;
    talus_error *const error = r->gdal.loader->error;
    GByte *bytes = NULL;
    vsi_l_offset size = 0;
    if (!r->ogr.VSIIngestFile(NULL, name, &bytes, &size, TALUS_MAX_TRACK_BYTES - r->unpacked))
        return strstr(r->gdal.failure, "too large")
                   ? talus_fail(error, TALUS_ERROR_LIMIT, "unpacks to more than %d MB",
                                TALUS_MAX_TRACK_BYTES >> 20)
                   : talus_fail(error, TALUS_ERROR_FORMAT, "is a damaged archive");
    r->unpacked += (GIntBig)size;
    const bool read = read_document(r, (char *)bytes, size, progress);
    api->VSIFree(bytes);
    return read;
}

/* Every document in it is read, so that a KMZ's links among its own members need no following. */
static bool read_archive(reader *r, char *bytes, size_t size)
{
    const talus_gdal_api *const api = &r->gdal.api;
    talus_error *const error = r->gdal.loader->error;
    /* GDAL remembers an archive's contents by its name, so the name must not come twice. */
    char archive[100], name[NAME_SIZE];
    snprintf(archive, sizeof archive, "/vsimem/talus%p_%.0f.zip", (void *)r, talus_now_ms() * 1e3);
    r->ogr.VSIFCloseL(r->ogr.VSIFileFromMemBuffer(archive, (GByte *)bytes, size, false));
    snprintf(name, sizeof name, "/vsizip/%s", archive);
    char **const members = api->VSIReadDirRecursive(name);
    int count = 0;
    while (members && members[count])
        count++;
    bool read =
        count > 0 || talus_fail(error, TALUS_ERROR_FORMAT, "is a damaged or cut-off archive");
    for (int i = 0, documents = 0; read && i < count; i++) {
        snprintf(name, sizeof name, "/vsizip/%s/%s", archive, members[i]);
        if (strstr(name, "__MACOSX/") ||
            !(talus_path_ends_with(name, ".kml") || talus_path_ends_with(name, ".gpx") ||
              talus_path_ends_with(name, ".geojson")))
            continue;
        read = ++documents <= MAX_MEMBERS
                   ? read_member(r, name, (double)i / count)
                   : talus_fail(error, TALUS_ERROR_LIMIT, "holds over %d documents", MAX_MEMBERS);
    }
    api->CSLDestroy(members);
    r->ogr.VSIUnlink(archive);
    return read;
}

static bool load_ogr(reader *r)
{
    static const char *const DRIVERS[] = {"RegisterOGRGPX", "RegisterOGRLIBKML", "RegisterOGRKML",
                                          "RegisterOGRGeoJSON"};
    void *const library = talus_library_open(TALUS_GDAL_SONAME, &(const char *){NULL});
    bool whole = true;
#define BIND(name)                                                                                 \
    r->ogr.name = (__typeof__(name) *)talus_library_function(library, #name);                      \
    whole &= r->ogr.name != NULL;
    OGR_FUNCTIONS(BIND)
#undef BIND
    for (size_t i = 0; i < TALUS_COUNT(DRIVERS); i++) {
        const talus_function register_driver = talus_library_function(library, DRIVERS[i]);
        if (register_driver)
            register_driver();
    }
    return whole ||
           talus_fail(r->gdal.loader->error, TALUS_ERROR_UNSUPPORTED, "needs GDAL 3.2 or later");
}

/* Stands in for all of GDAL's fetching, which GeoJSON asks for with a `crs` that is a link. */
static CPLHTTPResult *refuse_link(const char *url, CSLConstList options, GDALProgressFunc progress,
                                  void *progress_user, CPLHTTPFetchWriteFunc write,
                                  void *write_user, void *user)
{
    (void)url, (void)options, (void)progress, (void)progress_user, (void)write, (void)write_user;
    reader *const r = user;
    r->wanted_link = true;
    CPLHTTPResult *const failure = r->ogr.CPLCalloc(1, sizeof *failure);
    failure->nStatus = 1;
    return failure;
}

bool talus_vector_read(talus_loader *loader, char *bytes, talus_features *features)
{
    reader r = {.features = features};
    if (!talus_gdal_enter(&r.gdal, loader))
        return false;
    bool read = load_ogr(&r);
    if (read) {
        r.ogr.CPLHTTPPushFetchCallback(refuse_link, &r);
        size_t start;
        read = talus_vector_format_of(bytes, &start) == TALUS_VECTOR_ZIP
                   ? read_archive(&r, bytes, loader->size)
                   : read_document(&r, bytes, loader->size, 0.5);
        r.ogr.CPLHTTPPopFetchCallback();
    }
    talus_gdal_close(&r.gdal);
    return read;
}
