target_sources(talus_core PRIVATE export.c floor.c glb.c obj.c ply.c profile_csv.c solid.c stl.c)
