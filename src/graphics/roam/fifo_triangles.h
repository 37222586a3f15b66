/* Writes out the FIFO's triangles: the quarters of its split diamonds that are not split again. */
#ifndef TALUS_GRAPHICS_ROAM_FIFO_TRIANGLES_H
#define TALUS_GRAPHICS_ROAM_FIFO_TRIANGLES_H

#include "graphics/roam/fifo_queue.h"

/* Sets the run's `drawn` and `culled`. */
void talus_fifo_count_triangles(const talus_fifo_queue *queue, talus_fifo_run *run);

/* Fills the run's part of both lists, and writes nothing outside it. */
void talus_fifo_write_triangles(const talus_shape *shape, const talus_fifo_queue *queue,
                                const talus_fifo_run *run, talus_triangle *drawn,
                                talus_triangle *culled);

#endif
