#ifndef TALUS_UTIL_CLOCK_H
#define TALUS_UTIL_CLOCK_H

/* Milliseconds on a clock that never runs backwards. */
double talus_now_ms(void);

void talus_sleep_ms(double milliseconds);

#endif
