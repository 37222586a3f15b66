#include "terrain/io/vector.h"

#include <string.h>

talus_vector_format talus_vector_format_of(const char *bytes, size_t *start)
{
    *start = strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *start += strspn(bytes + *start, " \t\r\n");
    const char *const text = bytes + *start;
    if (strncmp(bytes, "PK\3\4", 4) == 0)
        return TALUS_VECTOR_ZIP;
    if (*text != '<')
        return *text == '{' ? TALUS_VECTOR_GEOJSON : TALUS_VECTOR_NONE;
    const char *const gpx = strstr(text, "<gpx"), *const kml = strstr(text, "<kml");
    if (gpx && (!kml || gpx < kml))
        return TALUS_VECTOR_GPX;
    return kml || strstr(text, "<Placemark") ? TALUS_VECTOR_KML : TALUS_VECTOR_NONE;
}
