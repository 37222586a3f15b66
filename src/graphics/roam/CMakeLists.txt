target_sources(talus_core PRIVATE
    bintree.c block.c cut.c default_variance.c diamond.c directory.c draw_list.c elevation.c
    error_filter.c exact_error.c fifo.c fifo_children.c fifo_pages.c fifo_threshold.c fifo_triangles.c
    frustum_cull.c mesh.c mesh_arrays.c mesh_error.c mesh_statistics.c morph.c morph_busy.c morph_vertices.c
    morph_waiting.c nested_bounds.c page_demand.c paged_bintree.c paged_bounds.c persistent_mesh.c priority.c
    split_criterion.c split_masks.c)
