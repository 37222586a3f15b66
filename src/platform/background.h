#ifndef TALUS_PLATFORM_BACKGROUND_H
#define TALUS_PLATFORM_BACKGROUND_H

/* Lowers the calling thread's priority for good, so that it does not displace a frame. */
void talus_thread_to_background(void);

#endif
