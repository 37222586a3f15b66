target_sources(talus_core PRIVATE
    drape.c formats.c load.c pcx.c picture.c png.c pnm.c raw.c reading.c stb.c
    ../voids.c)
