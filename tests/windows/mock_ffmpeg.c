/* Takes ffmpeg's place: copies its input to the file that is its last argument. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    FILE *const output = fopen(arguments[count - 1], "wb");
    if (!output)
        return 1;
    _setmode(_fileno(stdin), _O_BINARY);
    char block[1 << 14];
    while (!feof(stdin) && !ferror(stdin))
        fwrite(block, 1, fread(block, 1, sizeof block, stdin), output);
    return fclose(output) != 0;
}
