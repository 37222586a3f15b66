cmake_minimum_required(VERSION 3.21)
project(talus VERSION 0.1.0 DESCRIPTION "A terrain engine: ROAM meshes and a voxel renderer" LANGUAGES C)

option(TALUS_PROGRAM "Build the talus program, which needs GLFW, EGL and glad" ${PROJECT_IS_TOP_LEVEL})
option(TALUS_TESTS "Build the tests and benchmarks, if cmocka is there" ${PROJECT_IS_TOP_LEVEL})
option(TALUS_INSTALL "Make the install and package targets" ${PROJECT_IS_TOP_LEVEL})
option(TALUS_STATIC "Build libtalus as a static library" OFF)
option(TALUS_WERROR "Treat warnings as errors" OFF)
option(TALUS_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/compiler.cmake)
add_subdirectory(src)

if(TALUS_INSTALL)
    include(cmake/install.cmake)
endif()

if(TALUS_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
