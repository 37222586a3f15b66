target_sources(talus_core PRIVATE
    caster.c fan.c frame.c ground_shading.c kernel_avx2.c kernel_plain.c lit_colours.c lit_tiles.c
    mipmap.c ray_segments.c sector.c sector_segments.c tilemap.c voxels.c windows.c world.c)
if(EMSCRIPTEN)
    target_sources(talus_core PRIVATE kernel_web.c)
endif()
