/* An SRTM tile's position is only in its name. GDAL wants it at the very start, with the ending
 * .hgt and no space, which "N42E001 (1).hgt" and "Copy of n42_e001.hgt" do not keep to. */
#include "terrain/io/gdal.h"
#include "util/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { PROPER_SIZE = 32 };

/* Reads the likes of "N42" or "e1". Returns what follows, or NULL. */
static const char *read_angle(const char *at, const char *letters, size_t most_digits, int *degrees)
{
    if (!*at || !strchr(letters, *at))
        return NULL;
    const size_t digits = strspn(at + 1, "0123456789");
    if (digits == 0 || digits > most_digits)
        return NULL;
    *degrees = (int)strtol(at + 1, NULL, 10);
    return at + 1 + digits;
}

/* Writes the name that GDAL wants. Fails unless `name` holds exactly one position. */
static bool find_proper_name(const char *name, char proper[PROPER_SIZE])
{
    proper[0] = '\0';
    for (const char *at = name; *at; at++) {
        int latitude, longitude;
        const char *east = read_angle(at, "NSns", 2, &latitude);
        east = east ? east + strspn(east, " _-") : NULL;
        if (!east || !read_angle(east, "EWew", 3, &longitude) || latitude > 90 || longitude > 180)
            continue;
        char found[PROPER_SIZE];
        snprintf(found, sizeof found, "%c%02d%c%03d.hgt", toupper(*at), latitude, toupper(*east),
                 longitude);
        if (proper[0] && strcmp(proper, found) != 0)
            return false;
        memcpy(proper, found, sizeof found);
    }
    return proper[0] != '\0';
}

/* GDAL's /vsisparse/ shows the bytes of one file under the name of another, which describes it. */
static GDALDatasetH open_as(talus_gdal *gdal, const char *name, const char *proper)
{
    const talus_gdal_api *const api = &gdal->api;
    char alias[128], text[2 * TALUS_GDAL_NAME_SIZE];
    snprintf(alias, sizeof alias, "/vsisparse//vsimem/talus-%p/%s", (void *)gdal, proper);
    const char *const description = alias + strlen("/vsisparse/");
    char *const escaped = api->CPLEscapeString(name, -1, CPLES_XML);
    snprintf(text, sizeof text,
             "<VSISparseFile><SubfileRegion><Filename>%s</Filename>"
             "<RegionLength>%lld</RegionLength></SubfileRegion></VSISparseFile>",
             escaped, (long long)talus_gdal_file_size(gdal, name));
    api->VSIFree(escaped);
    VSILFILE *const file = api->VSIFOpenL(description, "wb");
    if (!file)
        return NULL;
    api->VSIFWriteL(text, 1, strlen(text), file);
    api->VSIFCloseL(file);
    GDALDatasetH dataset = talus_gdal_open_unchecked(gdal, alias, (const char *[]){proper, NULL});
    api->VSIUnlink(description);
    return dataset;
}

static bool is_srtm(const talus_gdal *gdal, GDALDatasetH dataset)
{
    return strcmp(gdal->api.GDALGetDescription(gdal->api.GDALGetDatasetDriver(dataset)),
                  "SRTMHGT") == 0;
}

bool talus_gdal_open_srtm(talus_gdal *gdal, const char *name, GDALDatasetH *dataset)
{
    const char *const base = talus_path_name(name);
    if (!talus_is_srtm_name(base))
        return false;
    char proper[PROPER_SIZE];
    const bool placed = find_proper_name(base, proper);
    *dataset = talus_gdal_open_name(gdal, name);
    /* GDAL takes "snowfield.hgt" for a tile at 0 S, 0 W. */
    if (*dataset && is_srtm(gdal, *dataset) &&
        (!placed || strncasecmp(base, proper, strcspn(proper, ".")) != 0)) {
        gdal->api.GDALClose(*dataset);
        *dataset = NULL;
    }
    if (*dataset || gdal->refused)
        return true;
    talus_gdal_forget_failure(gdal);
    if (!placed)
        talus_gdal_refuse(gdal, "an SRTM tile needs one position in its name, as N42E001.hgt has");
    else if (!(*dataset = open_as(gdal, name, proper)))
        talus_gdal_refuse(gdal,
                          "is cut off, or no SRTM tile: those have 2884802 or 25934402 bytes");
    return true;
}
