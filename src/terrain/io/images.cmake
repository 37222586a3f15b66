target_sources(talus_core PRIVATE
    bmp.c decoded_image.c image_decode.c jpeg_header.c pcx.c pnm.c psd.c stb.c tga.c)

# stb_image declares a function that it never defines, has parameters that only some of its formats
# use, and copies no bytes to NULL for an empty chunk.
set_source_files_properties(stb.c TARGET_DIRECTORY talus_core PROPERTIES COMPILE_OPTIONS
    "-Wno-unused-function;-Wno-unused-parameter;-fno-sanitize=pointer-overflow,nonnull-attribute")

option(TALUS_IMAGE_LIBRARIES "Use libpng, libjpeg and OpenEXR, where they are found" ON)

# Builds `source` and defines TALUS_HAS_<NAME> if the library is there, and builds no_<name>.c if not.
function(talus_image_library name source header library without)
    string(TOUPPER ${name} upper)
    find_path(TALUS_${upper}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
    find_library(TALUS_${upper}_LIBRARY ${library})
    if(TALUS_IMAGE_LIBRARIES AND TALUS_${upper}_INCLUDE_DIR AND TALUS_${upper}_LIBRARY)
        target_sources(talus_core PRIVATE ${source})
        target_compile_definitions(talus_core PUBLIC TALUS_HAS_${upper})
        target_include_directories(talus_core SYSTEM PUBLIC ${TALUS_${upper}_INCLUDE_DIR})
        target_link_libraries(talus_core PUBLIC ${TALUS_${upper}_LIBRARY})
    else()
        string(TOLOWER ${name} lower)
        target_sources(talus_core PRIVATE no_${lower}.c)
        message(STATUS "Building without ${name}: ${without}")
    endif()
endfunction()

talus_image_library(libpng png.c png.h png "stb_image will decode PNG")
talus_image_library(libjpeg jpeg.c jpeglib.h jpeg "stb_image will decode JPEG")
talus_image_library(OpenEXR exr.c openexr.h OpenEXRCore ".exr files will not load")

# Some versions of OpenEXR's headers include Imath's.
find_path(TALUS_IMATH_INCLUDE_DIR ImathConfig.h PATH_SUFFIXES Imath)
if(TALUS_OPENEXR_LIBRARY AND TALUS_IMATH_INCLUDE_DIR)
    target_include_directories(talus_core SYSTEM PUBLIC ${TALUS_IMATH_INCLUDE_DIR})
endif()
