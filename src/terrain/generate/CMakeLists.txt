target_sources(talus_core PRIVATE erosion.c flood.c generate.c grid.c mountains.c noise.c plasma.c rivers.c)
