/* The FIFO's queues of split diamonds, and what is known of each one's children. */
#ifndef TALUS_GRAPHICS_ROAM_FIFO_QUEUE_H
#define TALUS_GRAPHICS_ROAM_FIFO_QUEUE_H

#include "graphics/roam/split_criterion.h"

/* There are three queues, by which tests a diamond's descendants still need. */
typedef enum talus_fifo_kind {
    TALUS_FIFO_BOUNDARY,       /* all, and clamping: they may cross the terrain's edge */
    TALUS_FIFO_VIEW_DEPENDENT, /* all of the split criterion */
    TALUS_FIFO_ERROR_ONLY,     /* only error > variance */
    TALUS_FIFO_QUEUES
} talus_fifo_kind;

/* Four bits for each child of a split diamond, from child 0 in the lowest. */
typedef uint16_t talus_children;

enum {
    TALUS_CHILD_VISIBLE = TALUS_FLAG_VISIBLE,
    TALUS_CHILD_SPLIT = TALUS_FLAG_TOO_COARSE,
    TALUS_CHILD_ERROR_ONLY = TALUS_FLAG_ERROR_ONLY,
    TALUS_CHILD_NO_AREA = 8, /* clamping leaves nothing of its half inside this parent */
    TALUS_CHILD_BITS = 4,
    TALUS_EACH_CHILD = 0x1111 /* times one of those bits: that bit of all four children */
};

/* Infinite for a required split. */
typedef struct talus_fifo_priorities {
    float own, children[TALUS_CHILDREN];
} talus_fifo_priorities;

/* Entries stay behind `head`, so a finished queue lists every split diamond. */
typedef struct talus_fifo_queue {
    talus_point *centres;
    talus_children *children;
    talus_fifo_priorities *priorities; /* only if the criterion fills the budget */
    size_t head, tail;
    size_t capacity, priority_capacity;
} talus_fifo_queue;

/* Consecutive entries of one queue, all on one level: the work that a thread takes at once. */
typedef struct talus_fifo_run {
    talus_fifo_kind kind;
    int level;
    size_t begin, end;
    size_t drawn, culled;             /* how many of their quarters are triangles of each sort */
    size_t first_drawn, first_culled; /* where those go in the mesh's lists */
} talus_fifo_run;

static inline int talus_child_bits(talus_children children, int k)
{
    return children >> TALUS_CHILD_BITS * k & ((1 << TALUS_CHILD_BITS) - 1);
}

/* The lowest bit of each child whose half is a triangle of the mesh, drawn or culled. */
static inline talus_children talus_leaf_children(talus_children children)
{
    return (talus_children)(~(children / TALUS_CHILD_SPLIT | children / TALUS_CHILD_NO_AREA) &
                            TALUS_EACH_CHILD);
}

/* Child k lies between this corner and the next. Children 0 and 1 are those to the east and south
 * of the parent. */
static inline talus_point talus_fifo_corner(const talus_shape *shape, int level, int k)
{
    talus_point corners[TALUS_CORNERS];
    talus_level_corners(shape, level, corners);
    return corners[(k + (talus_level_is_axis_aligned(level) ? 3 : 2)) % TALUS_CORNERS];
}

#endif
