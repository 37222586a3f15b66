#include "game/game.h"
#include "platform/system.h"
#include "talus/talus.h"

#include <stdio.h>

enum exit_status { SUCCEEDED, COMMAND_FAILED, WRONG_ARGUMENTS };

static enum exit_status play(options *given)
{
    talus_error error;
    game *const g = game_create(given, &error);
    if (!g) {
        fprintf(stderr, "talus: %s\n", error.message);
        return COMMAND_FAILED;
    }
    while (game_frame(g))
        talus_sleep_ms(game_next_frame_ms(g) - talus_now_ms());
    const bool succeeded = game_succeeded(g);
    game_destroy(g);
    return succeeded ? SUCCEEDED : COMMAND_FAILED;
}

int main(int count, char **arguments)
{
    talus_process_prepare();
    arguments = talus_process_arguments(arguments);
    for (count = 0; arguments[count];)
        count++;

    options given;
    talus_error error;
    enum exit_status status = SUCCEEDED;
    if (!options_parse(&given, count, arguments, &error)) {
        fprintf(stderr, "talus: %s\nTry talus --help.\n", error.message);
        status = WRONG_ARGUMENTS;
    } else if (given.help) {
        fputs(USAGE, stdout);
    } else if (given.version) {
        printf("talus %s\n", talus_version());
    } else {
        status = play(&given);
    }
    script_clear(&given.start);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("talus: cannot write to standard output\n", stderr);
        return COMMAND_FAILED;
    }
    return (int)status;
}
