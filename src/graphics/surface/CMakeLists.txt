target_sources(talus_core PRIVATE
    climate.c cover.c detail.c drape.c ground.c query.c shading.c shadow.c sky.c surface.c tree.c)
