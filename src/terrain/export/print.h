/* A print's coordinates: millimetres from the south-west corner of its floor. */
#ifndef TALUS_TERRAIN_EXPORT_PRINT_H
#define TALUS_TERRAIN_EXPORT_PRINT_H

#include "talus/load.h"

typedef struct talus_print {
    const talus_terrain *terrain;
    int west, south; /* the outermost column and row of samples that are not cut away */
    double scale;    /* millimetres for each world unit */
    double base;
} talus_print;

/* Fails for a size that makes no sense, or a terrain that is all hole. */
bool talus_print_fit(talus_print *print, const talus_terrain *terrain, double width, double base,
                     talus_error *error);

/* Millimetres for each height unit. */
double talus_print_height_scale(const talus_print *print);

/* The error in height units that stays within `millimetres` once the vertices are floats. */
double talus_print_tolerance(const talus_print *print, double millimetres);

/* The positions of the arrays' vertices, to be given to free(). They depend on the sample alone, so
 * tiles agree on them. */
float *talus_print_positions(const talus_print *print, const talus_arrays *arrays,
                             talus_error *error);

/* Moves a drape that has its edges onto the print. */
talus_drape talus_print_drape(const talus_print *print, talus_drape drape);

#endif
