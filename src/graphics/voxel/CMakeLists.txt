target_sources(talus_core PRIVATE
    caster.c fan.c frame.c grain.c kernel_avx2.c kernel_plain.c layout.c levels.c light.c tilemap.c voxels.c)
