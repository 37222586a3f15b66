#include "graphics/roam/fifo_triangles.h"

/* A triangle and a spare word, which the next triangle overwrites: one addition and one store. */
typedef uint32_t padded_triangle __attribute__((vector_size(16)));

/* The product adds up the lowest bits of all children in the last child's place. */
static uint16_t count_of(talus_children lowest_bits)
{
    return (uint16_t)(lowest_bits * TALUS_EACH_CHILD) >> TALUS_CHILD_BITS * (TALUS_CHILDREN - 1);
}

void talus_fifo_count_triangles(const talus_fifo_queue *queue, talus_fifo_run *run)
{
    uint32_t all = 0, drawn = 0;
    for (size_t i = run->begin; i < run->end; i++) {
        const talus_children leaves = talus_leaf_children(queue->children[i]);
        all += count_of(leaves);
        drawn += count_of(leaves & queue->children[i]);
    }
    run->drawn = drawn;
    run->culled = all - drawn;
}

/* Writes the `count` triangles that are visible, or the `count` that are not. */
static void write_list(const talus_shape *shape, const talus_fifo_queue *queue,
                       const talus_fifo_run *run, bool visible, talus_triangle *to, size_t count)
{
    const talus_triangle *const end = to + count;
    const talus_children flip = visible ? 0 : TALUS_EACH_CHILD;
    talus_point corners[TALUS_CHILDREN];
    padded_triangle quarters[TALUS_CHILDREN]; /* from the centre's sample number to the corners' */
    for (int k = 0; k < TALUS_CHILDREN; k++) {
        corners[k] = talus_fifo_corner(shape, run->level, k);
        quarters[k] = (padded_triangle){talus_point_number(shape, corners[k]),
                                        talus_point_number(shape, talus_point_turn(corners[k]))};
    }
    const talus_shape own_shape = *shape;
    const talus_point *const centres = queue->centres;
    const talus_children *const children = queue->children;
    size_t i = run->begin;
    /* While there is room, write every quarter, and advance only past those to keep. */
    for (const bool interior = run->kind != TALUS_FIFO_BOUNDARY;
         interior && end - to > TALUS_CHILDREN; i++) {
        const talus_children keep = talus_leaf_children(children[i]) & (children[i] ^ flip);
        const uint32_t centre = talus_point_number(&own_shape, centres[i]);
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++) {
            const padded_triangle triangle = quarters[k] + centre;
            memcpy(to, &triangle, sizeof triangle);
            to += keep >> TALUS_CHILD_BITS * k & 1;
        }
    }
    for (; to < end; i++) {
        const talus_children keep = talus_leaf_children(children[i]) & (children[i] ^ flip);
        for (int k = 0; k < TALUS_CHILDREN && keep; k++)
            if (talus_child_bits(keep, k))
                talus_diamond_quarter(shape, centres[i], corners[k], to++);
    }
}

void talus_fifo_write_triangles(const talus_shape *shape, const talus_fifo_queue *queue,
                                const talus_fifo_run *run, talus_triangle *drawn,
                                talus_triangle *culled)
{
    write_list(shape, queue, run, true, drawn + run->first_drawn, run->drawn);
    write_list(shape, queue, run, false, culled + run->first_culled, run->culled);
}
