#ifndef TALUS_UTIL_SPREADSHEET_H
#define TALUS_UTIL_SPREADSHEET_H

#include <stddef.h>

/* What a spreadsheet saves for a cell whose formula failed, and then NULL. Such a cell must not
 * pass for a comment, which could hide a whole row. */
static const char *const TALUS_FAILED_CELLS[] = {"#DIV/0!", "#N/A",    "#NAME?", "#NUM!",
                                                 "#REF!",   "#VALUE!", NULL};

#endif
