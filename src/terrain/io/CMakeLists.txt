target_sources(talus_core PRIVATE
    drape.c formats.c load.c pcx.c picture.c png.c pnm.c raw.c reading.c stb.c
    ../voids.c)

# stb_image declares a function that it never defines.
set_source_files_properties(stb.c TARGET_DIRECTORY talus_core PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
