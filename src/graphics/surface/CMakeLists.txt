target_sources(talus_core PRIVATE
    climate.c cover.c detail.c drape.c lighting.c materials.c query.c ramps.c shading.c shadow.c sky.c surface.c tiles.c tree.c water.c)
