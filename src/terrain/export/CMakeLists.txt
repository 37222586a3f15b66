target_sources(talus_core PRIVATE
    file_set.c formats.c paged_tiles.c profile_csv.c
    floor.c glb.c mesh_export.c obj.c ply.c print.c solid.c stl.c
    map_export.c map_rows.c map_source.c raw.c)

# terrain/io has looked for these libraries.
get_target_property(definitions talus_core COMPILE_DEFINITIONS)
if(TALUS_HAS_LIBPNG IN_LIST definitions)
    target_sources(talus_core PRIVATE png.c)
    target_sources(talus_base PRIVATE ../../util/png_encoder_libpng.c)
    target_include_directories(talus_base SYSTEM PRIVATE ${TALUS_LIBPNG_INCLUDE_DIR})
    target_link_libraries(talus_base PUBLIC ${TALUS_LIBPNG_LIBRARY})
    if(TALUS_LIBPNG_LIBRARY MATCHES "\\.a$")
        target_link_libraries(talus_base PUBLIC ${TALUS_ZLIB_LIBRARY})
    endif()
else()
    target_sources(talus_base PRIVATE ../../util/png_encoder_stb.c)
endif()
if(TALUS_HAS_OPENEXR IN_LIST definitions)
    target_sources(talus_core PRIVATE exr.c)
endif()
if(TALUS_GDAL_SONAME)
    target_sources(talus_core PRIVATE geotiff.c)
    set_property(SOURCE formats.c TARGET_DIRECTORY talus_core
        PROPERTY COMPILE_DEFINITIONS TALUS_HAS_GDAL)
endif()
