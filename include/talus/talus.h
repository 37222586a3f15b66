/* All of libtalus. talus/base.h states the conventions that hold throughout. */
#ifndef TALUS_TALUS_H
#define TALUS_TALUS_H

#include "talus/camera.h"
#include "talus/camera_path.h"
#include "talus/clipmap.h"
#include "talus/colouring.h"
#include "talus/curvature.h"
#include "talus/export.h"
#include "talus/figure.h"
#include "talus/film.h"
#include "talus/generate.h"
#include "talus/georeference.h"
#include "talus/heights.h"
#include "talus/load.h"
#include "talus/measure.h"
#include "talus/mesh.h"
#include "talus/morph.h"
#include "talus/navigation.h"
#include "talus/paged.h"
#include "talus/shading.h"
#include "talus/sources.h"
#include "talus/sun.h"
#include "talus/surface.h"
#include "talus/terrain.h"
#include "talus/tin.h"
#include "talus/track.h"
#include "talus/voids.h"
#include "talus/voxel.h"

/* Of the library that is linked, as "MAJOR.MINOR.PATCH". */
TALUS_API const char *talus_version(void);

#endif
