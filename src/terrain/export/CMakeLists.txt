target_sources(talus_core PRIVATE export.c glb.c obj.c ply.c solid.c stl.c)
