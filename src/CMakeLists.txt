if(NOT EMSCRIPTEN)
    find_package(OpenMP COMPONENTS C)
    find_package(Threads REQUIRED)
endif()
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

# math/, util/ and platform/: all that the library and the program have in common. Each has a copy.
add_library(talus_base OBJECT
    math/camera.c
    platform/parallel.c platform/threads.c
    util/changes.c util/error.c util/file.c util/job.c util/memory.c
    util/number_map.c util/number_set.c util/output.c util/image_file.c util/statistics.c)
target_include_directories(talus_base PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(talus_base SYSTEM PUBLIC ${STB_INCLUDE_DIR})
target_link_libraries(talus_base PUBLIC ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
if(WIN32)
    target_sources(talus_base PRIVATE platform/windows.c platform/windows_child.c platform/windows_files.c
        platform/windows_folders.c platform/windows_libraries.c)
    # stb_sprintf has functions that are not used.
    set_source_files_properties(platform/windows.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)
    target_link_libraries(talus_base PUBLIC winmm ws2_32)
elseif(EMSCRIPTEN)
    target_sources(talus_base PRIVATE platform/posix.c platform/web/no_child.c
        platform/web/page.c platform/web/pool.c platform/web/streams.c)
else()
    target_sources(talus_base PRIVATE platform/posix.c platform/posix_child.c)
endif()
if(OpenMP_C_FOUND)
    set_source_files_properties(platform/parallel.c PROPERTIES COMPILE_FLAGS "${OpenMP_C_FLAGS}")
    target_link_libraries(talus_base PUBLIC ${OpenMP_C_LIBRARIES})
elseif(NOT EMSCRIPTEN)
    message(STATUS "Building without OpenMP: everything will run on one thread")
endif()

# The rest of libtalus. The tests link these objects directly, to see inside.
add_library(talus_core OBJECT version.c)
set_source_files_properties(version.c PROPERTIES COMPILE_DEFINITIONS TALUS_VERSION="${PROJECT_VERSION}")
target_link_libraries(talus_core PUBLIC talus_base)
add_subdirectory(terrain)
add_subdirectory(graphics/figure)
add_subdirectory(graphics/roam)
add_subdirectory(graphics/surface)
add_subdirectory(graphics/voxel)
add_subdirectory(graphics/navigation)

# What libtalus links. These must be files or flags and not imported targets, as the installed
# package of a static build lists them.
get_target_property(base_libraries talus_base LINK_LIBRARIES)
get_target_property(core_libraries talus_core LINK_LIBRARIES)
list(REMOVE_ITEM core_libraries talus_base)
# CMake brackets what another folder has linked with markers, which pkg-config must not see.
list(FILTER core_libraries EXCLUDE REGEX "^::@")
list(FILTER base_libraries EXCLUDE REGEX "^::@")

if(TALUS_STATIC)
    add_library(talus STATIC)
else()
    add_library(talus SHARED)
endif()
add_library(talus::talus ALIAS talus)
target_sources(talus PRIVATE $<TARGET_OBJECTS:talus_core> $<TARGET_OBJECTS:talus_base>)
target_link_libraries(talus PRIVATE ${core_libraries} ${base_libraries})
target_link_options(talus PRIVATE $<TARGET_PROPERTY:talus_core,INTERFACE_LINK_OPTIONS>)
target_include_directories(talus INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(talus PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(WIN32 AND NOT TALUS_STATIC)
    # A DLL exports what a list names. With it, lib.exe also makes an import library for Visual C++.
    file(GLOB headers ${PROJECT_SOURCE_DIR}/include/talus/*.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    set(exports "LIBRARY libtalus.dll\nEXPORTS\n")
    foreach(header IN LISTS headers)
        file(READ ${header} text)
        string(REGEX MATCHALL "\nTALUS_API [^(]+" declarations "${text}")
        list(TRANSFORM declarations REPLACE "^.*[ *\n](talus_[a-z_0-9]+)$" "\\1\n")
        string(APPEND exports ${declarations})
    endforeach()
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/libtalus.def CONTENT "${exports}")
    target_sources(talus PRIVATE ${PROJECT_BINARY_DIR}/libtalus.def)
endif()

if(TALUS_PROGRAM)
    add_subdirectory(net)
    include(program.cmake)
endif()
