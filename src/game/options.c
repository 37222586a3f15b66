#include "game/options.h"

#include "game/files.h"
#include "math/camera.h"
#include "util/error.h"

#include <getopt.h>
#include <string.h>

const char USAGE[] =
    "Usage: talus [FILE]... [-c COMMANDS]... [--script FILE] [--headless] [--size WxH]\n"
    "\n"
    "Fly over terrain. With no FILE, -c or --script, a generated landscape opens.\n"
    "\n"
    "  FILE           a height file, loaded first; several, or a folder, are joined\n"
    "                 or a view that `save` wrote, or a GPX, KML or GeoJSON track\n"
    "  -c COMMANDS    console commands, separated by ;\n"
    "  --script FILE  a file of console commands; this and -c run in the order given\n"
    "  --headless     open no window: run the commands, stop at the first that fails\n"
    "  --size WxH     the picture's size in pixels (1280x720)\n"
    "  --help         show this\n"
    "  --version      show the version\n"
    "\n"
    "In the window, H shows the keys and ` opens the console.\n"
    "To list the commands: talus --headless -c help\n"
    "Exit status: 0 success, 1 a command failed, 2 wrong arguments.\n";

enum { OPTION_SCRIPT = 256, OPTION_HEADLESS, OPTION_SIZE, OPTION_VERSION };

static bool take_size(options *parsed, const char *text, talus_error *error)
{
    double size[2];
    if (!strpbrk(text, "xX") ||
        !word_to_pair(text, 'x', (number_range){1, TALUS_MAX_IMAGE_SIDE, true}, size, NULL))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "--size takes WxH, each from 1 to %d, and not '%s'", TALUS_MAX_IMAGE_SIDE,
                          text);
    parsed->width = (int)size[0];
    parsed->height = (int)size[1];
    parsed->sized = true;
    return true;
}

static bool take_option(options *parsed, int option, const char *argument, talus_error *error)
{
    parsed->headless |= option == OPTION_HEADLESS;
    parsed->help |= option == 'h';
    parsed->version |= option == OPTION_VERSION;
    switch (option) {
    case 'c':
        return script_append(&parsed->start, NULL, optarg, error);
    case OPTION_SCRIPT:
        return script_append(&parsed->start, "exec", optarg, error);
    case OPTION_SIZE:
        return take_size(parsed, optarg, error);
    case ':':
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%s needs a value", argument);
    case '?':
        if (optopt > 0 && optopt < OPTION_SCRIPT && optopt != 'h')
            return talus_fail(error, TALUS_ERROR_ARGUMENT, "there is no option -%c", optopt);
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "there is no option %s", argument);
    default:
        return true;
    }
}

bool options_parse(options *parsed, int count, char **arguments, talus_error *error)
{
    static const struct option LONG[] = {
        {"script", required_argument, NULL, OPTION_SCRIPT},
        {"headless", no_argument, NULL, OPTION_HEADLESS},
        {"size", required_argument, NULL, OPTION_SIZE},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, OPTION_VERSION},
        {0},
    };
    *parsed = (options){.width = 1280, .height = 720};
    for (int option; (option = getopt_long(count, arguments, ":c:h", LONG, NULL)) != -1;)
        if (!take_option(parsed, option, arguments[optind - 1], error))
            return false;
    script commands = parsed->start;
    parsed->start = (script){0};
    const bool opened =
        files_open(&parsed->start, (const char *const *)arguments + optind, count - optind, error);
    script_join(&parsed->start, &commands);
    if (!opened)
        return false;
    return parsed->headless || !script_is_empty(&parsed->start) ||
           script_append(&parsed->start, NULL, "generate", error);
}
