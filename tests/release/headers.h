/* The public headers: with FROZEN_HEADERS those of 0.1.0 in include/, and otherwise today's. */
#ifndef TALUS_TESTS_RELEASE_HEADERS_H
#define TALUS_TESTS_RELEASE_HEADERS_H

#include "talus/talus.h"

#ifdef FROZEN_HEADERS
/* This name came after 0.1.0, so it clashes if the include path leads to today's headers. */
typedef int talus_height_view;
#endif

#endif
