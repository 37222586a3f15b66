/* JPEG in a build without libjpeg. stb_image 2.27 writes past a Huffman table of more than 256
 * codes, and returns stale memory for a file with no scan. So the markers are checked before it
 * sees them. */
#include "terrain/io/decoders.h"

enum {
    MARKER_PREFIX = 0xff,
    HUFFMAN_TABLES = 0xc4,
    FIRST_RESTART = 0xd0,
    START = 0xd8,
    END = 0xd9,
    SCAN = 0xda,
    CODE_LENGTHS = 16,
    MAX_CODES = 256
};

/* Skips entropy-coded data, in which 0xff is followed only by a stuffed zero or a restart marker.
 */
static int next_marker(FILE *stream)
{
    for (int before = 0, byte;; before = byte) {
        byte = talus_stream_byte(stream);
        if (byte == EOF || (before == MARKER_PREFIX && byte != MARKER_PREFIX && byte != 0 &&
                            (byte < FIRST_RESTART || byte > START)))
            return byte;
    }
}

static bool tables_fit(FILE *stream, int length)
{
    while (length > 0) {
        uint8_t head[1 + CODE_LENGTHS];
        if (fread(head, sizeof head, 1, stream) != 1)
            return true; /* the end of the file is found next */
        int codes = 0;
        for (int i = 1; i <= CODE_LENGTHS; i++)
            codes += head[i];
        if (codes > MAX_CODES)
            return false;
        talus_stream_seek(stream, codes, SEEK_CUR);
        length -= (int)sizeof head + codes;
    }
    return length == 0;
}

bool talus_jpeg_decode(const talus_loader *loader, talus_decoded_image *image)
{
    FILE *const stream = loader->stream;
    uint8_t word[2];
    if (talus_jpeg_read_header(stream).arithmetic)
        return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                          "has arithmetic coding, which needs libjpeg: install libjpeg-dev and "
                          "build again");
    bool scanned = false, valid = true;
    for (int marker; valid && (marker = next_marker(stream)) != END;) {
        if (!talus_loader_read(loader, word, sizeof word))
            return false;
        const int length = (word[0] << 8 | word[1]) - (int)sizeof word;
        scanned |= marker == SCAN;
        if (marker == HUFFMAN_TABLES)
            valid = tables_fit(stream, length);
        else if (length < 0)
            valid = false;
        else if (!talus_stream_seek(stream, length, SEEK_CUR))
            return talus_loader_fail_cut_off(loader);
    }
    return valid && scanned ? talus_stb_decode(loader, image)
                            : talus_fail(loader->error, TALUS_ERROR_FORMAT, "is a damaged JPEG");
}
