target_sources(talus_core PRIVATE
    blocks.c budget.c cavity.c collapse.c decimate.c delaunay.c domain.c polygon.c refine.c scan.c stages.c tiles.c
    tin.c)
