/* The inside of a morph. morph.c has the method. */
#ifndef TALUS_GRAPHICS_ROAM_MORPH_H
#define TALUS_GRAPHICS_ROAM_MORPH_H

#include "graphics/roam/morph_target.h"
#include "graphics/roam/morph_vertices.h"

/* What a morph adds to each block of its mesh. One cache line. */
typedef struct talus_morph_block {
    talus_mask target_split; /* split in the target */
    talus_mask was_visible;  /* for the camera of the update before */
    talus_mask leaving;      /* split, with a vertex that slides out or has done so */
    talus_mask arrived;      /* leaving, and has done so */
    talus_mask disturbed;    /* leaving, and an ancestor has started a slide in this update */
    talus_mask displaced;    /* split, with a vertex that may not be at the terrain's height */
    talus_mask merged;       /* at some time since the block was added */
    talus_mask waiting;      /* split in the target, and has no room in this update */
} talus_morph_block;

/* See morph_busy.h. */
typedef struct talus_busy_blocks {
    talus_id_list levels[TALUS_MAX_LEVELS + 1];
    bool *listed; /* by block id */
    size_t capacity;
} talus_busy_blocks;

/* A slide out, which may have been replaced by another since. */
typedef struct talus_departure {
    talus_diamond_id id;
    uint32_t start_ms;
} talus_departure;

struct talus_morph {
    talus_morph_target target;
    bool indexed;
    uint64_t revision, vertex_revision; /* as in talus_mesh_info and talus_morph_vertices */

    talus_persistent_mesh mesh;
    talus_vertices vertices;
    talus_morph_block *states; /* by block id */
    float *changed_at; /* by diamond id: `now` at its last split or merge, for TALUS_TINT_CHANGE */
    size_t state_capacity, changed_at_capacity;
    talus_busy_blocks busy;
    size_t leaving_blocks; /* that have a leaving diamond */
    talus_split_criterion last_criterion;
    /* For morph_waiting.h. The lists are kept only for their memory. */
    float least_priority;
    talus_id_list new_splits;
    float *priorities;
    size_t priority_capacity;
    bool settled; /* its splits were the target's when it last looked */
    bool fresh;   /* its last update began with no triangles */
    double now;
    double clock_ms; /* that of the vertices, before rounding */

    /* All slides take equally long, so they end in this order. */
    talus_departure *departures;
    size_t first_departure, departure_count, departure_capacity;
    talus_id_list starting[TALUS_SLIDE_FOLLOW + 1]; /* on one level, for each talus_slide */

    /* Unless it is indexed: first the true heights of the `restored_count` vertices that slid in
     * the update before, and then the heights of those that slide now. */
    talus_height_change *changes;
    size_t change_count, restored_count, change_capacity;
};

#endif
