find_package(OpenMP COMPONENTS C)
find_package(Threads REQUIRED)
find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# The objects of libtalus. The tests link them directly, to see inside.
add_library(talus_core OBJECT
    math/camera.c
    platform/parallel.c platform/posix.c
    util/changes.c util/error.c util/file.c util/job.c util/memory.c
    util/number_map.c util/picture_file.c util/statistics.c util/wide_text.c
    version.c)
set_source_files_properties(version.c PROPERTIES COMPILE_DEFINITIONS TALUS_VERSION="${PROJECT_VERSION}")
target_include_directories(talus_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(talus_core SYSTEM PUBLIC ${CGLM_INCLUDE_DIR} ${STB_INCLUDE_DIR})
target_link_libraries(talus_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS} m)
if(OpenMP_C_FOUND)
    target_link_libraries(talus_core PUBLIC OpenMP::OpenMP_C)
endif()

add_subdirectory(terrain)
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
