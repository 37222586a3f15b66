#include "talus/util/clock.h"

#include <time.h>

double talus_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void talus_sleep_ms(double milliseconds)
{
    if (milliseconds <= 0)
        return;
    const time_t seconds = (time_t)(milliseconds / 1e3);
    const struct timespec length = {seconds, (long)((milliseconds - (double)seconds * 1e3) * 1e6)};
    nanosleep(&length, NULL);
}
