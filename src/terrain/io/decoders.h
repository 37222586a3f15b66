/* One decoder for each image format. Each reads the loader's stream from its start. */
#ifndef TALUS_TERRAIN_IO_DECODERS_H
#define TALUS_TERRAIN_IO_DECODERS_H

#include "terrain/io/decoded_image.h"

bool talus_bmp_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_exr_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_jpeg_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_pcx_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_png_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_pnm_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_psd_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_tga_decode(const talus_loader *loader, talus_decoded_image *image);

/* GIF and TGA; and PNG and JPEG, in a build without their libraries. */
bool talus_stb_decode(const talus_loader *loader, talus_decoded_image *image);

typedef struct talus_jpeg_header {
    int orientation;            /* Exif's, or 0 */
    const char *unusual_coding; /* that Talus does not read, such as "lossless"; or NULL */
    bool arithmetic;
} talus_jpeg_header;

/* Leaves the stream at its start, and any damage for the decoder to find. */
talus_jpeg_header talus_jpeg_read_header(FILE *stream);

enum { TALUS_ROWS_A_REPORT = 64 };

/* To be called for each row. Fails if the load is cancelled. */
static inline bool talus_report_row(const talus_loader *loader, int row, int rows)
{
    return row % TALUS_ROWS_A_REPORT != 0 || talus_loader_report(loader, (double)row / rows);
}

#endif
