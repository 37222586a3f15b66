find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# The objects of libtalus. The program and the tests link them directly, to see inside.
add_library(talus_core OBJECT
    math/camera.c
    terrain/crater.c terrain/geometry.c terrain/pyramid.c terrain/query.c terrain/ray.c
    terrain/terrain.c terrain/vantage.c
    util/changes.c util/clock.c util/compute.c util/error.c util/file.c util/job.c util/memory.c
    util/number_map.c util/picture_file.c util/plain_print.c util/statistics.c util/wide_text.c
    version.c)
set_source_files_properties(version.c PROPERTIES COMPILE_DEFINITIONS TALUS_VERSION="${PROJECT_VERSION}")
target_include_directories(talus_core PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(talus_core SYSTEM PUBLIC ${CGLM_INCLUDE_DIR} ${STB_INCLUDE_DIR})
target_link_libraries(talus_core PUBLIC OpenMP::OpenMP_C Threads::Threads m)

add_subdirectory(terrain/export)
add_subdirectory(terrain/generate)
add_subdirectory(terrain/io)
add_subdirectory(graphics/roam)
add_subdirectory(graphics/surface)
add_subdirectory(graphics/voxel)

add_library(talus SHARED)
add_library(talus::talus ALIAS talus)
target_link_libraries(talus PRIVATE talus_core)
target_include_directories(talus INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(talus PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(TALUS_PROGRAM)
    add_subdirectory(net)
    include(program.cmake)
endif()
