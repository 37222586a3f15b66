#include "terrain/io/geotiff_web.h"

#include "terrain/io/decoded_image.h"
#include "terrain/io/units.h"

#include <stdlib.h>
#include <string.h>

static const char SIGNATURE[16] = "Talus GeoTIFF 1";

enum system { NO_TRANSFORM, UNKNOWN_SYSTEM, GEOGRAPHIC, PROJECTED, WEB_MERCATOR, UNNAMED_UNIT };

/* The samples follow, with the north-west first: floats with NaN for no data, or bytes of RGB. */
typedef struct header {
    char signature[sizeof SIGNATURE];
    int32_t width, height, bands, is_rgb;
    int32_t system, unused;
    double unit; /* of x and y, in degrees or in metres */
    talus_affine transform;
    double scale, offset;
    char height_unit[40]; /* free text */
} header;

bool talus_is_decoded_geotiff(const talus_loader *loader)
{
    char signature[sizeof SIGNATURE];
    rewind(loader->stream);
    const bool read = fread(signature, sizeof signature, 1, loader->stream) == 1;
    rewind(loader->stream);
    return read && memcmp(signature, SIGNATURE, sizeof signature) == 0;
}

static bool read_picture(talus_loader *loader, const header *head)
{
    talus_decoded_image image = {head->width, head->height, .channels = 3, .max_value = UINT8_MAX};
    const bool read =
        talus_loader_allow_options(loader, TALUS_KEY_UNITS | TALUS_KEY_ENCODING, "a picture") &&
        talus_decoded_allocate(&image, loader->error) &&
        talus_loader_read(loader, image.samples, 3 * talus_decoded_pixels(&image)) &&
        talus_decoded_to_terrain(&image, loader);
    free(image.samples);
    return read;
}

static bool read_heights(talus_loader *loader, const header *head)
{
    if (head->bands > 1)
        talus_loader_note(loader, "it has %d bands: took the first", head->bands);
    return talus_loader_allow_options(loader, TALUS_KEY_UNITS, "a raster of heights") &&
           talus_loader_begin_terrain(loader, head->width, head->height) &&
           talus_loader_read(loader, loader->terrain->heights,
                             talus_sample_count(loader->terrain) * sizeof(float));
}

static bool place(talus_loader *loader, const header *head)
{
    if (head->system == NO_TRANSFORM)
        return true;
    if (head->system == UNKNOWN_SYSTEM)
        return talus_loader_place_without_crs(loader, head->transform, TALUS_UNITS_AUTO);
    if (!talus_loader_check_units(loader, head->system == GEOGRAPHIC))
        return false;
    const double y =
        head->unit *
        talus_affine_at(&head->transform, (head->width - 1) / 2.0, (head->height - 1) / 2.0).y;
    talus_vec2 metres = {1, 1};
    if (head->system == GEOGRAPHIC) {
        metres = talus_units_metres(TALUS_UNITS_DEGREES, y);
        loader->terrain->georeference.degrees_per_unit = head->unit;
        talus_loader_note(loader, "turned degrees into metres at latitude %.2f", y);
    } else if (head->system == WEB_MERCATOR) {
        metres = talus_web_mercator_scale(loader, y);
    } else if (head->system == UNNAMED_UNIT) {
        talus_loader_note(loader, "its x and y name no unit: took metres; cell= overrides that");
    } else if (head->unit != 1) {
        talus_loader_note(loader, "turned x and y from units of %.7g m into metres", head->unit);
    }
    talus_loader_set_transform(loader, head->transform,
                               (talus_vec2){metres.x * head->unit, metres.y * head->unit});
    return true;
}

static void take_scale(talus_loader *loader, const header *head)
{
    if (head->scale != 1 || head->offset != 0)
        talus_loader_note(loader, "applied its scale of %g and offset of %g", head->scale,
                          head->offset);
    const size_t length = strnlen(head->height_unit, sizeof head->height_unit);
    const double named = talus_metres_in(head->height_unit, length), metres = named > 0 ? named : 1;
    if (metres != 1)
        talus_loader_note(loader, "turned the heights from %.*s into metres", (int)length,
                          head->height_unit);
    loader->scale = head->scale * metres;
    loader->offset = head->offset * metres;
}

bool talus_decoded_geotiff_read(talus_loader *loader)
{
    header head;
    talus_loader_begin_stage(loader, 0.3);
    if (!talus_loader_read(loader, &head, sizeof head) ||
        !(head.is_rgb ? read_picture(loader, &head) : read_heights(loader, &head)))
        return false;
    take_scale(loader, &head);
    return place(loader, &head);
}
