add_library(io_fixtures STATIC fixtures.c)
target_link_libraries(io_fixtures PUBLIC test_support ${CMAKE_DL_LIBS})
target_compile_definitions(io_fixtures PUBLIC GDAL_SONAME="${TALUS_GDAL_SONAME}")

set(names gridding load_images load_raw load_text real_data)
if(TALUS_GDAL_SONAME)
    list(APPEND names load_rasters)
else()
    talus_skipped_test(load_rasters "this build has no GDAL")
endif()
foreach(name IN LISTS names)
    talus_test(${name})
    target_link_libraries(test_${name} PRIVATE io_fixtures)
endforeach()
# stb_image_write shifts bits out of an int when it writes a JPEG.
target_compile_options(test_load_images PRIVATE -fno-sanitize=shift-base)

if(TALUS_GDAL_SONAME)
    target_include_directories(test_load_rasters SYSTEM PRIVATE ${GDAL_INCLUDE_DIR})
    target_link_libraries(test_load_rasters PRIVATE ${GDAL_LIBRARY})
endif()

talus_benchmark(load)
add_subdirectory(../fuzz ${PROJECT_BINARY_DIR}/tests/fuzz)
