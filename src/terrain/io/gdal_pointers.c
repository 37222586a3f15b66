/* Files that name other files. GDAL opens whatever they name with any driver that it has, so each
 * name is checked here first:
 * - A VRT may name local rasters, in the formats that Talus allows, and nothing else.
 * - A header (ER Mapper, PDS, ISIS) may name files in its own folder or below it.
 * - Overviews and masks in sidecar files are held to the same rules. */
#include "terrain/io/gdal.h"

#include "util/file.h"
#include "util/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NAME_SIZE = TALUS_GDAL_NAME_SIZE, MAX_DEPTH = 8, LONGEST_HEADER = 1 << 20 };

/* The elements and attributes of a VRT that neither run code nor read anything but a source. */
static const char VRT_WORDS[] =
    " VRTDataset rasterXSize rasterYSize subClass SRS dataAxisToSRSAxisMapping coordinateEpoch"
    " GeoTransform VRTRasterBand dataType band blockXSize blockYSize Description UnitType Offset"
    " Scale NoDataValue HideNoDataValue ColorInterp MaskBand Overview OverviewList resampling"
    " SimpleSource ComplexSource AveragedSource NoDataFromMaskSource MaskValueThreshold"
    " RemappedValue name SourceFilename relativeToVRT shared SourceBand SourceProperties SrcRect"
    " DstRect xOff yOff xSize ySize NODATA UseMaskBand ScaleOffset ScaleRatio Exponent SrcMin "
    "SrcMax"
    " DstMin DstMax Clip LUT ColorTableComponent KernelFilteredSource Kernel normalized Size Coefs"
    " GDALWarpOptions WarpMemoryLimit ResampleAlg WorkingDataType Option Options key SourceDataset"
    " Transformer ApproxTransformer MaxError BaseTransformer GenImgProjTransformer SrcGeoTransform"
    " SrcInvGeoTransform DstGeoTransform DstInvGeoTransform ReprojectTransformer"
    " ReprojectionTransformer SourceSRS TargetSRS BandList BandMapping src dst SrcNoDataReal"
    " SrcNoDataImag DstNoDataReal DstNoDataImag SrcAlphaBand DstAlphaBand SrcOvrLevel Cutline"
    " CutlineBlendDist ?xml version encoding standalone ";
static const char VRT_PLAIN_DATA[] =
    " Metadata ColorTable CategoryNames Histograms GDALRasterAttributeTable ";
static const char VRT_CLASSES[] = " VRTSourcedRasterBand VRTWarpedDataset VRTWarpedRasterBand ";

static GDALDatasetH open_checked(talus_gdal *gdal, const char *name, char **siblings, int depth);

/* `list` has a space before and after each word. Like GDAL, this ignores case. */
static bool is_listed(const char *list, const char *word)
{
    const size_t length = strlen(word);
    for (const char *at = list; at && at[1]; at = strchr(at + 1, ' '))
        if (strncasecmp(at + 1, word, length) == 0 && at[1 + length] == ' ')
            return true;
    return false;
}

static bool exists(const talus_gdal *gdal, const char *name)
{
    return talus_gdal_file_size(gdal, name) >= 0;
}

/* A path, which may lead into an archive. GDAL takes others for URLs, descriptions of a dataset,
 * or connections such as "PG:host=...". */
static bool is_local(const char *name)
{
    static const char *const ARCHIVES[] = {"/vsizip/", "/vsigzip/", "/vsitar/", "{"};
    for (size_t i = 0; i < TALUS_COUNT(ARCHIVES); i++)
        if (strncmp(name, ARCHIVES[i], strlen(ARCHIVES[i])) == 0) {
            name += strlen(ARCHIVES[i]);
            return strncmp(name, "vsi", 3) != 0 && is_local(name);
        }
    const char *const rest = name + talus_path_drive_length(name);
    return strncmp(name, "/vsi", 4) != 0 && rest[strcspn(rest, ":/")] != ':' &&
           !strstr(name, "://") && !strchr(name, '<');
}

static bool refuse_remote(talus_gdal *gdal, const char *name)
{
    return talus_gdal_refuse(
        gdal, "points to %.200s, a URL or a service; only local files are read", name);
}

/* Whether GDAL may be left to open a file that another names. Unless `needed`, it may be missing or
 * be no raster. */
static bool may_follow(talus_gdal *gdal, const char *name, bool needed, int depth)
{
    if (!is_local(name))
        return refuse_remote(gdal, name);
    if (!exists(gdal, name))
        return !needed || talus_gdal_refuse(gdal, "points to %.300s, which is not there", name);
    if (!talus_loader_add_part(gdal->loader, name))
        return talus_gdal_refuse(gdal, "there is too little memory to list %.300s", name);
    if (depth == MAX_DEPTH)
        return talus_gdal_refuse(gdal, "points to itself, or through more than %d files",
                                 MAX_DEPTH);
    GDALDatasetH dataset = open_checked(gdal, name, NULL, depth + 1);
    if (dataset) {
        talus_gdal_check_ascii_grid(gdal, dataset);
        gdal->api.GDALClose(dataset);
    }
    if (gdal->refused || (needed && !dataset)) {
        const char *const cause =
            gdal->failure[0] ? gdal->failure : "is no raster that Talus reads";
        return depth > 0 && gdal->refused ? false
                                          : talus_gdal_refuse(gdal, "%.150s: %s", name, cause);
    }
    /* A program that uses GDAL itself has more drivers, one of which may claim the file first. */
    GDALDriverH driver = gdal->api.GDALIdentifyDriverEx(name, GDAL_OF_RASTER, NULL, NULL);
    talus_gdal_forget_failure(gdal);
    return !driver || talus_gdal_allows(gdal, driver) ||
           talus_gdal_refuse(gdal, "points to %.300s, which is in no format that Talus reads",
                             name);
}

static bool check_vrt_source(talus_gdal *gdal, const CPLXMLNode *node, const char *vrt, int depth)
{
    const char *const source = gdal->api.CPLGetXMLValue(node, "", "");
    /* Such as \\host\share\tile.tif. */
    const bool on_server = TALUS_HAS_DRIVES && strspn(source, TALUS_PATH_SEPARATORS) > 1;
    if (!is_local(source) || on_server)
        return refuse_remote(gdal, source);
    const bool relative =
        strtol(gdal->api.CPLGetXMLValue(node, "relativeToVRT", "0"), NULL, 10) != 0 &&
        !talus_path_is_absolute(source);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s%s", relative ? talus_path_folder_length(vrt) : 0, vrt,
             source);
    gdal->cancelled |= !talus_loader_report(gdal->loader, 0);
    return gdal->cancelled ? talus_gdal_refuse(gdal, "cancelled")
                           : may_follow(gdal, name, true, depth);
}

static bool check_vrt_nodes(talus_gdal *gdal, const CPLXMLNode *node, const char *vrt, int depth)
{
    for (; node; node = node->psNext) {
        const char *const word = node->pszValue;
        if (node->eType == CXT_Text) {
            /* WKT may cite a URL in its brackets, and GDAL does not fetch that. */
            const char *const url = strstr(word, "://");
            if ((url && !memchr(word, '[', (size_t)(url - word))) || strncmp(word, "/vsi", 4) == 0)
                return refuse_remote(gdal, word);
        }
        if ((node->eType != CXT_Element && node->eType != CXT_Attribute) ||
            is_listed(VRT_PLAIN_DATA, word))
            continue;
        const bool is_class = strcasecmp(word, "subClass") == 0;
        const char *const kind = is_class ? gdal->api.CPLGetXMLValue(node, "", "") : word;
        if (!is_listed(is_class ? VRT_CLASSES : VRT_WORDS, kind))
            return talus_gdal_refuse(gdal,
                                     "uses %.60s; a VRT may only join local rasters, with no pixel "
                                     "functions. gdal_translate makes a GeoTIFF of it",
                                     kind);
        if (!(is_listed(" SourceFilename SourceDataset ", word)
                  ? check_vrt_source(gdal, node, vrt, depth)
                  : check_vrt_nodes(gdal, node->psChild, vrt, depth)))
            return false;
    }
    return true;
}

static bool check_vrt(talus_gdal *gdal, const char *name, int depth)
{
    CPLXMLNode *const tree = gdal->api.CPLParseXMLFile(name);
    char *const target = talus_path_resolve(name); /* GDAL too starts from where a link leads */
    const bool allowed = tree && check_vrt_nodes(gdal, tree, target ? target : name, depth);
    free(target);
    gdal->api.CPLDestroyXMLNode(tree);
    return allowed;
}

/* Whether a file's name, as a header gives it, could lead out of the header's folder. */
static bool leaves_folder(const char *name)
{
    return name[0] == '/' || name[0] == '\\' || talus_path_drive_length(name) ||
           strstr(name, "../") || strstr(name, "..\\");
}

static bool refuse_outside(talus_gdal *gdal, const char *name)
{
    return talus_gdal_refuse(gdal, "points to %.200s; a header's data must lie in its own folder",
                             name);
}

/* Checks the name that follows a key, as in `DataFile = "a"`, `^IMAGE = ("a", 2)` or
 * `<file_name>a</file_name>`. */
static bool check_header_value(talus_gdal *gdal, const char *at, const char *header, int depth)
{
    const size_t skipped = strspn(at, " \t\r\n=(\"'>");
    if (!memchr(at, '=', skipped) && *at != '>')
        return true;
    at += skipped;
    const char *const ends = at[-1] == '"' || at[-1] == '>' ? "\"<\r\n" : " \t\"',)<\r\n";
    char name[NAME_SIZE];
    const int folder = talus_path_folder_length(header);
    snprintf(name, sizeof name, "%.*s%.*s", folder, header, (int)strcspn(at, ends), at);
    if (leaves_folder(name + folder))
        return refuse_outside(gdal, name + folder);
    if (!name[folder] || strcasecmp(name, header) == 0)
        return true;
    bool allowed = may_follow(gdal, name, false, depth);
    /* The drivers try the name in both cases. */
    for (int upper = 0; allowed && upper < 2; upper++) {
        for (char *letter = name + folder; *letter; letter++)
            *letter = (char)(upper ? toupper : tolower)((unsigned char)*letter);
        allowed = may_follow(gdal, name, false, depth);
    }
    return allowed;
}

static bool check_header(talus_gdal *gdal, const char *name, int depth)
{
    static const char *const KEYS[] = {"DataFile", "FILE_NAME", "^Core", "^IMAGE", "^QUBE"};
    char *const text = talus_allocate(LONGEST_HEADER + 1, 1, NULL);
    VSILFILE *const file = text ? gdal->api.VSIFOpenL(name, "rb") : NULL;
    bool allowed = file != NULL;
    if (file) {
        gdal->api.VSIFReadL(text, 1, LONGEST_HEADER, file);
        gdal->api.VSIFCloseL(file);
    }
    for (const char *at = text; allowed && *at; at++) {
        if (at > text && (isalnum((unsigned char)at[-1]) || at[-1] == '_' || at[-1] == '/'))
            continue;
        for (size_t i = 0; allowed && i < TALUS_COUNT(KEYS); i++)
            if (strncasecmp(at, KEYS[i], strlen(KEYS[i])) == 0)
                allowed = check_header_value(gdal, at + strlen(KEYS[i]), name, depth);
    }
    free(text);
    /* With no DataFile, an ER Mapper header means the file of its own name, less the ending. */
    char data[NAME_SIZE];
    snprintf(data, sizeof data, "%.*s", (int)strlen(name) - 4, name);
    return allowed && (!talus_path_ends_with(name, ".ers") || may_follow(gdal, data, false, depth));
}

static bool check_sidecars(talus_gdal *gdal, const char *name, char **siblings, int depth)
{
    static const char *const ENDINGS[] = {".ovr", ".msk", ".OVR", ".MSK"};
    const int folder = talus_path_folder_length(name);
    for (size_t i = 0; i < TALUS_COUNT(ENDINGS); i++) {
        char sidecar[NAME_SIZE];
        snprintf(sidecar, sizeof sidecar, "%s%s", name, ENDINGS[i]);
        if (exists(gdal, sidecar) && !may_follow(gdal, sidecar, false, depth))
            return false;
        const int found = gdal->api.CSLFindString(siblings, sidecar + folder); /* in any case */
        if (!siblings || found < 0 || strcmp(siblings[found], sidecar + folder) == 0)
            continue;
        snprintf(sidecar, sizeof sidecar, "%.*s%s", folder, name, siblings[found]);
        if (!may_follow(gdal, sidecar, false, depth))
            return false;
    }
    return true;
}

/* What shows only once a file is open: overviews that its metadata name, and the data files that
 * its driver has found. */
static bool check_opened(talus_gdal *gdal, GDALDatasetH dataset, const char *name, int depth)
{
    static const char BESIDE[] = ":::BASE:::";
    const talus_gdal_api *const api = &gdal->api;
    const int folder = talus_path_folder_length(name);
    const char *const overviews = api->GDALGetMetadataItem(dataset, "OVERVIEW_FILE", "OVERVIEWS");
    if (overviews) {
        const bool beside = strncasecmp(overviews, BESIDE, strlen(BESIDE)) == 0;
        const char *const quote = strchr(name, '"'); /* as in NETCDF:"./a.nc":z */
        const int start =
            quote && quote < name + folder && !is_local(name) ? (int)(quote + 1 - name) : 0;
        char path[NAME_SIZE];
        snprintf(path, sizeof path, "%.*s%s", beside ? folder - start : 0, name + start,
                 overviews + (beside ? strlen(BESIDE) : 0));
        if (!may_follow(gdal, path, false, depth))
            return false;
    }
    if (!is_listed(" ERS PDS PDS4 ISIS2 ISIS3 HFA ",
                   api->GDALGetDescription(api->GDALGetDatasetDriver(dataset))))
        return true;
    char **const files = api->GDALGetFileList(dataset);
    bool allowed = true;
    for (char **file = files; allowed && file && *file; file++) {
        const bool below = strncmp(*file, name, (size_t)folder) == 0;
        if (leaves_folder(*file + (below ? folder : 0)))
            allowed = refuse_outside(gdal, *file);
        allowed = allowed && talus_loader_add_part(gdal->loader, *file);
    }
    api->CSLDestroy(files);
    return allowed;
}

static GDALDatasetH open_checked(talus_gdal *gdal, const char *name, char **siblings, int depth)
{
    static const char *const POINTERS[] = {"VRT", "ERS", "PDS", "PDS4", "ISIS2", "ISIS3", NULL};
    const talus_gdal_api *const api = &gdal->api;
    GDALDriverH pointer = api->GDALIdentifyDriverEx(name, GDAL_OF_RASTER, POINTERS, NULL);
    const bool vrt = pointer && strcmp(api->GDALGetDescription(pointer), "VRT") == 0;
    if (!check_sidecars(gdal, name, siblings, depth) ||
        (pointer && !(vrt ? check_vrt : check_header)(gdal, name, depth)))
        return NULL;
    GDALDatasetH dataset = talus_gdal_open_unchecked(gdal, name, (const char *const *)siblings);
    if (dataset && !check_opened(gdal, dataset, name, depth)) {
        api->GDALClose(dataset);
        return NULL;
    }
    return dataset;
}

GDALDatasetH talus_gdal_open_name(talus_gdal *gdal, const char *name)
{
    /* With the folder's listing, GDAL finds dem.tfw beside DEM.TIF. That is too slow for tiles. */
    char folder[NAME_SIZE];
    snprintf(folder, sizeof folder, "%.*s", talus_path_folder_length(name), name);
    const bool listed = !gdal->loader->is_tile && is_local(name) && !strstr(name, "/vsigzip/");
    char **const siblings = listed ? gdal->api.VSIReadDir(folder) : NULL;
    GDALDatasetH dataset = open_checked(gdal, name, siblings, 0);
    gdal->api.CSLDestroy(siblings);
    return dataset;
}
