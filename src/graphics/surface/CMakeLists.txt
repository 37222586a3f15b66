target_sources(talus_core PRIVATE
    climate.c clipmap.c cover.c detail.c drape.c layer.c lighting.c materials.c query.c ramps.c roughness.c shading.c shadow.c sky.c surface.c tiles.c tree.c water.c
    window_bake.c window_plan.c)
