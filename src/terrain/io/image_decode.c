#include "terrain/io/image_decode.h"

bool talus_image_decode(const talus_loader *loader, talus_format format, talus_decoded_image *image)
{
    switch (format) {
    case TALUS_FORMAT_PNG:
        return talus_png_decode(loader, image);
    case TALUS_FORMAT_PCX:
        return talus_pcx_decode(loader, image);
    case TALUS_FORMAT_PNM:
        return talus_pnm_decode(loader, image);
    case TALUS_FORMAT_JPEG:
    case TALUS_FORMAT_STB:
        return talus_stb_decode(loader, image);
    default:
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "is not a picture: use PNG, JPEG, BMP, TGA, GIF, PSD, PCX, PGM or PPM");
    }
}
