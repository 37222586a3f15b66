/* What a JPEG's segments say that its decoder does not: the kind of coding, and which way is up. */
#include "terrain/io/decoders.h"

#include "util/byte_order.h"

#include <string.h>

enum {
    EXIF = 0xe1,
    SCAN = 0xda,
    TIFF_AT = 6, /* after "Exif\0\0" */
    ENTRY_SIZE = 12,
    ORIENTATION_TAG = 0x112,
    SEGMENT_START = 4096 /* Exif's first directory lies within so many bytes */
};

static int exif_orientation(const uint8_t *tiff, size_t size)
{
    uint64_t (*const number)(const uint8_t *, size_t) =
        tiff[0] == 'M' ? talus_big_endian : talus_little_endian;
    uint64_t at = number(tiff + 4, 4);
    uint64_t entries = at + 2 <= size ? number(tiff + at, 2) : 0;
    for (at += 2; entries-- > 0 && at + ENTRY_SIZE <= size; at += ENTRY_SIZE)
        if (number(tiff + at, 2) == ORIENTATION_TAG)
            return (int)number(tiff + at + 8, 2);
    return 0;
}

/* The markers from 0xc0 to 0xcf begin a frame, but for three that hold tables or are reserved. */
static bool begins_frame(int marker)
{
    return marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
}

static const char *unusual_coding(int marker, int precision)
{
    if (!begins_frame(marker))
        return marker == 0xf7 ? "lossless (JPEG-LS)" : NULL;
    if (marker % 4 == 3)
        return "lossless";
    if (marker & 4)
        return "hierarchical";
    return precision == 12 ? "12-bit" : NULL;
}

talus_jpeg_header talus_jpeg_read_header(FILE *stream)
{
    talus_jpeg_header header = {0};
    uint8_t head[4];
    int64_t at = 2;
    while (talus_stream_seek(stream, at, SEEK_SET) && fread(head, sizeof head, 1, stream) == 1 &&
           head[0] == 0xff && head[1] != SCAN) {
        const size_t length = (size_t)talus_big_endian(head + 2, 2);
        at += 2 + (int64_t)length;
        uint8_t data[SEGMENT_START];
        const size_t size = fread(data, 1, length < sizeof data ? length : sizeof data, stream);
        if (head[1] == EXIF && size >= TIFF_AT + 8 && memcmp(data, "Exif", 5) == 0)
            header.orientation = exif_orientation(data + TIFF_AT, size - TIFF_AT);
        if (size > 0 && !header.unusual_coding)
            header.unusual_coding = unusual_coding(head[1], data[0]);
        header.arithmetic |= begins_frame(head[1]) && head[1] & 8;
    }
    rewind(stream);
    return header;
}
