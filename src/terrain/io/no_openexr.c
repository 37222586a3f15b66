/* What becomes of OpenEXR files in a build without its library. */
#include "terrain/io/decoders.h"

bool talus_exr_decode(const talus_loader *loader, talus_decoded_image *image)
{
    (void)image;
    return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                      "needs OpenEXR 3.1 or later, which this build lacks: install libopenexr-dev "
                      "and build again, or save it as a 16-bit PNG");
}
