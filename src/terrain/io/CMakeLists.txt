target_sources(talus_core PRIVATE
    drape.c foreign.c formats.c load.c loader.c raw.c spikes.c
    text.c text_fields.c text_header.c text_lines.c units.c xyz.c
    track_load.c vector_format.c
    ../../math/delaunay.c ../../math/points.c ../../math/quadtree.c ../../math/sibson.c)

include(images.cmake)

# GDAL is not linked. Its headers give the types, and it is loaded by name when a file needs it.
option(TALUS_GDAL "Read GeoTIFF, SRTM, Esri grids and other rasters, if GDAL is found" ON)
if(TALUS_GDAL)
    find_path(GDAL_INCLUDE_DIR ogr_srs_api.h PATH_SUFFIXES gdal)
    find_library(GDAL_LIBRARY gdal)
endif()

if(TALUS_GDAL AND GDAL_INCLUDE_DIR AND GDAL_LIBRARY)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${GDAL_LIBRARY} OUTPUT_VARIABLE headers ERROR_QUIET)
    set(soname ${GDAL_LIBRARY})
    if(headers MATCHES "SONAME +([^\n]+)")
        set(soname ${CMAKE_MATCH_1})
        # The loader does not search a folder such as conda's.
        get_filename_component(folder ${GDAL_LIBRARY} DIRECTORY)
        if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
            set(soname ${folder}/${soname})
        endif()
    endif()
    target_sources(talus_core PRIVATE
        gdal.c gdal_bands.c gdal_crs.c gdal_drape.c gdal_georeference.c gdal_open.c gdal_pointers.c
        gdal_srtm.c warp_grid.c gdal_terrain.c netcdf.c)
    target_include_directories(talus_core SYSTEM PRIVATE ${GDAL_INCLUDE_DIR})
    target_sources(talus_core PRIVATE ogr.c)
    # GDAL's VSIStatBufL is a struct stat64.
    set_property(SOURCE gdal.c ogr.c TARGET_DIRECTORY talus_core
        PROPERTY COMPILE_DEFINITIONS TALUS_GDAL_SONAME="${soname}" _LARGEFILE64_SOURCE)
else()
    set(soname "")
    target_sources(talus_core PRIVATE no_gdal.c)
    message(STATUS "Building without GDAL: GeoTIFF, SRTM and Esri grids will not load")
endif()
set(TALUS_GDAL_SONAME "${soname}" CACHE INTERNAL "The GDAL library that is loaded at run time, or empty")
