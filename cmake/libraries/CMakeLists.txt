# The libraries that a build for another system needs, compiled from the source packages in SOURCES
# and installed with this system's headers of stb, cglm and GDAL. Listing the files here takes
# seconds, where each library's own configuration would probe the cross compiler for minutes.
cmake_minimum_required(VERSION 3.21)
project(talus_libraries C)
add_compile_options(-w -O2)
set(headers /usr/include)

# library(NAME FOLDER SOURCES PATTERN... [EXCEPT REGEX] HEADERS FILE... [INTO FOLDER] [DEFINE NAME...])
function(library name folder)
    cmake_parse_arguments("" "" "EXCEPT;INTO" "SOURCES;HEADERS;DEFINE" ${ARGN})
    list(TRANSFORM _SOURCES PREPEND ${SOURCES}/${folder}/)
    list(TRANSFORM _HEADERS PREPEND ${SOURCES}/${folder}/)
    file(GLOB sources ${_SOURCES})
    file(GLOB public_headers ${_HEADERS})
    if(_EXCEPT)
        list(FILTER sources EXCLUDE REGEX ${_EXCEPT})
    endif()
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PRIVATE ${SOURCES}/${folder} ${SOURCES}/zlib ${PROJECT_BINARY_DIR})
    target_compile_definitions(${name} PRIVATE ${_DEFINE})
    install(TARGETS ${name} DESTINATION lib)
    install(FILES ${public_headers} DESTINATION include/${_INTO})
endfunction()

library(z zlib SOURCES *.c HEADERS zlib.h zconf.h DEFINE HAVE_UNISTD_H)
library(minizip zlib/contrib/minizip SOURCES ioapi.c unzip.c zip.c HEADERS ioapi.h unzip.h zip.h
    INTO minizip)

configure_file(${SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt pnglibconf.h COPYONLY)
library(png libpng1.6 SOURCES png*.c EXCEPT "pngtest" HEADERS png.h pngconf.h)
install(FILES ${PROJECT_BINARY_DIR}/pnglibconf.h DESTINATION include)

# OpenEXR's settings are those of this system's build, less its threads' library.
foreach(file OpenEXR/OpenEXRConfig.h OpenEXR/IlmThreadConfig.h Imath/ImathConfig.h
        Imath/ImathExport.h Imath/ImathNamespace.h Imath/ImathPlatform.h Imath/half.h)
    file(COPY ${headers}/${file} DESTINATION ${PROJECT_BINARY_DIR})
    install(FILES ${headers}/${file} DESTINATION include/OpenEXR)
endforeach()
library(OpenEXRCore openexr/src/lib/OpenEXRCore SOURCES *.c HEADERS openexr*.h INTO OpenEXR
    DEFINE IMATH_HALF_NO_LOOKUP_TABLE)

install(DIRECTORY ${headers}/stb ${headers}/cglm DESTINATION include)

# Whoever passes a build on must pass these notices on with it.
file(GLOB notices ${SOURCES}/*/debian/copyright)
list(FILTER notices EXCLUDE REGEX /cmocka/)
foreach(notice IN LISTS notices ITEMS /usr/share/doc/libstb-dev/copyright /usr/share/doc/libcglm-dev/copyright)
    string(REGEX MATCH "([^/]+)(/debian)?/copyright$" _ ${notice})
    install(FILES ${notice} DESTINATION licences RENAME ${CMAKE_MATCH_1}.txt)
endforeach()

if(WIN32)
    install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION licences RENAME mingw-w64.txt)
    foreach(option DOCS EXAMPLES TESTS)
        set(GLFW_BUILD_${option} OFF CACHE BOOL "")
    endforeach()
    add_subdirectory(${SOURCES}/glfw3 glfw)

    library(cmocka cmocka SOURCES src/cmocka.c HEADERS include/cmocka.h
        DEFINE HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_SNPRINTF HAVE_VSNPRINTF HAVE_GCC_THREAD_LOCAL_STORAGE)
    target_include_directories(cmocka PRIVATE ${SOURCES}/cmocka/include)

    # GDAL is loaded at run time, so its headers are enough. One of them describes the system.
    install(DIRECTORY ${headers}/gdal DESTINATION include PATTERN cpl_config.h EXCLUDE)
    file(WRITE ${PROJECT_BINARY_DIR}/cpl_config.h [[
#define SIZEOF_INT 4
#define SIZEOF_UNSIGNED_LONG 4
#define SIZEOF_VOIDP 8
#define SIZEOF_SIZE_T 8
#define VSI_STAT64_T _stat64
#define CPL_DISABLE_DLL
]])
    install(FILES ${PROJECT_BINARY_DIR}/cpl_config.h DESTINATION include/gdal)
endif()
