target_sources(talus_core PRIVATE
    drape.c foreign.c formats.c imagery.c load.c loader.c raw.c resample_image.c spikes.c
    arrays.c ascii_grid.c ascii_grid_header.c npy.c point_terrain.c sidecars.c
    table.c table_cells.c table_layout.c table_shape.c
    text_fields.c text_header.c text_lines.c text_points.c units.c
    mosaic.c mosaic_layout.c mosaic_systems.c tile_choice.c tile_search.c tiles.c
    open_tiles.c paged_load.c paged_mosaic.c
    track_load.c vector_format.c
    ../../math/delaunay.c ../../math/points.c ../../math/quadtree.c ../../math/sibson.c)

include(images.cmake)
if(EMSCRIPTEN)
    target_sources(talus_core PRIVATE geotiff_web.c)
endif()

find_path(TALUS_MINIZIP_INCLUDE_DIR unzip.h PATH_SUFFIXES minizip)
find_library(TALUS_MINIZIP_LIBRARY minizip)
find_library(TALUS_ZLIB_LIBRARY z)
if(TALUS_MINIZIP_INCLUDE_DIR AND TALUS_MINIZIP_LIBRARY AND TALUS_ZLIB_LIBRARY)
    target_sources(talus_core PRIVATE archive.c)
    set_source_files_properties(archive.c TARGET_DIRECTORY talus_core
        PROPERTIES COMPILE_OPTIONS -isystem${TALUS_MINIZIP_INCLUDE_DIR})
    target_link_libraries(talus_core PUBLIC ${TALUS_MINIZIP_LIBRARY} ${TALUS_ZLIB_LIBRARY})
else()
    target_sources(talus_core PRIVATE no_archive.c)
    message(STATUS "Building without zlib and minizip: compressed points and tables will not load")
endif()

# GDAL is not linked. Its headers give the types, and it is loaded by name when a file needs it.
option(TALUS_GDAL "Read GeoTIFF, SRTM, Esri grids and other rasters, if GDAL is found" ON)
if(TALUS_GDAL)
    find_path(GDAL_INCLUDE_DIR ogr_srs_api.h PATH_SUFFIXES gdal)
    find_library(GDAL_LIBRARY gdal)
endif()

set(soname "")
if(TALUS_GDAL AND GDAL_INCLUDE_DIR AND WIN32)
    set(soname gdal) # of any version
elseif(TALUS_GDAL AND GDAL_INCLUDE_DIR AND GDAL_LIBRARY)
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
endif()

if(soname)
    target_sources(talus_core PRIVATE
        gdal.c gdal_bands.c gdal_crs.c gdal_drape.c gdal_georeference.c gdal_open.c gdal_pointers.c
        gdal_kept.c gdal_srtm.c gdal_terrain.c gdal_vrt_gaps.c gdal_warp.c netcdf.c warp_grid.c)
    target_include_directories(talus_core SYSTEM PRIVATE ${GDAL_INCLUDE_DIR})
    target_sources(talus_core PRIVATE gdal_ascii_grid.c gdal_sidecars.c ogr.c)
    # GDAL's VSIStatBufL is a struct stat64.
    set_property(SOURCE gdal.c ogr.c TARGET_DIRECTORY talus_core
        PROPERTY COMPILE_DEFINITIONS TALUS_GDAL_SONAME="${soname}" _LARGEFILE64_SOURCE)
else()
    target_sources(talus_core PRIVATE no_gdal.c)
    message(STATUS "Building without GDAL: GeoTIFF, SRTM and most other rasters will not load")
endif()
set(TALUS_GDAL_SONAME "${soname}" CACHE INTERNAL "The GDAL library that is loaded at run time, or empty")
