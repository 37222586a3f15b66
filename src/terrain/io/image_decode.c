#include "terrain/io/image_decode.h"

static bool decode_jpeg_upright(const talus_loader *loader, talus_decoded_image *image)
{
    const talus_jpeg_header header = talus_jpeg_read_header(loader->stream);
    if (header.unusual_coding)
        return talus_fail(
            loader->error, TALUS_ERROR_UNSUPPORTED,
            "is a %s JPEG, which Talus does not read: save it as a 16-bit PNG or TIFF",
            header.unusual_coding);
    if (!talus_jpeg_decode(loader, image))
        return false;
    if (header.orientation < TALUS_MIRRORED || header.orientation > TALUS_LAST_ORIENTATION)
        return true;
    talus_loader_note(loader, "turned it upright, as its Exif orientation says");
    return talus_decoded_orient(image, header.orientation, loader->error);
}

bool talus_image_decode(const talus_loader *loader, talus_format format, talus_decoded_image *image)
{
    switch (format) {
    case TALUS_FORMAT_BMP:
        return talus_bmp_decode(loader, image);
    case TALUS_FORMAT_EXR:
        return talus_exr_decode(loader, image);
    case TALUS_FORMAT_GIF:
        return talus_stb_decode(loader, image);
    case TALUS_FORMAT_JPEG:
        return decode_jpeg_upright(loader, image);
    case TALUS_FORMAT_PCX:
        return talus_pcx_decode(loader, image);
    case TALUS_FORMAT_PNG:
        return talus_png_decode(loader, image);
    case TALUS_FORMAT_PNM:
        return talus_pnm_decode(loader, image);
    case TALUS_FORMAT_PSD:
        return talus_psd_decode(loader, image);
    case TALUS_FORMAT_TGA:
        return talus_tga_decode(loader, image);
    default:
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "is not a picture: use PNG, JPEG, OpenEXR, BMP, TGA, GIF, PSD, PCX, PGM, "
                          "PPM or PFM");
    }
}
