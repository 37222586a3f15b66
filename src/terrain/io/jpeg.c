/* stb_image 2.27 writes past a Huffman table of more than 256 codes, and returns stale memory for a
 * JPEG with no scan. So the markers are checked before it sees them. */
#include "terrain/io/picture.h"

enum {
    MARK = 0xff,
    HUFFMAN_TABLES = 0xc4,
    FIRST_RESTART = 0xd0,
    START = 0xd8,
    END = 0xd9,
    SCAN = 0xda,
    CODE_LENGTHS = 16,
    MOST_CODES = 256
};

/* Passes over coded data, in which a mark is followed by zero or restarts the coder. */
static int next_marker(FILE *stream)
{
    for (int before = 0, byte;; before = byte) {
        byte = talus_stream_byte(stream);
        if (byte == EOF ||
            (before == MARK && byte != MARK && byte != 0 && (byte < FIRST_RESTART || byte > START)))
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
        if (codes > MOST_CODES)
            return false;
        talus_stream_seek(stream, codes, SEEK_CUR);
        length -= (int)sizeof head + codes;
    }
    return length == 0;
}

bool talus_jpeg_check(const talus_reading *reading)
{
    FILE *const stream = reading->stream;
    uint8_t word[2];
    rewind(stream);
    if (fread(word, sizeof word, 1, stream) != 1 || word[0] != MARK ||
        (word[1] != START && word[1] != MARK))
        return true;
    bool scanned = false, sound = true;
    for (int marker; sound && (marker = next_marker(stream)) != END;) {
        if (!talus_reading_bytes(reading, word, sizeof word))
            return false;
        const int length = (word[0] << 8 | word[1]) - (int)sizeof word;
        scanned |= marker == SCAN;
        if (marker == HUFFMAN_TABLES)
            sound = tables_fit(stream, length);
        else if (length < 0)
            sound = false;
        else if (!talus_stream_seek(stream, length, SEEK_CUR))
            return talus_reading_cut_off(reading);
    }
    return (sound && scanned) ||
           talus_fail(reading->error, TALUS_ERROR_FORMAT, "is a damaged JPEG");
}
