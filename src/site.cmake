# The static site: the program as two WebAssembly modules, the page, and the GeoTIFF decoder.
set(TALUS_SITE ${PROJECT_BINARY_DIR}/site CACHE PATH "Where the site is put")
set(TALUS_NODE_MODULES "" CACHE PATH "The folder that holds the npm package geotiff")

target_sources(talus_game PRIVATE game/web/window.c game/web/no_offscreen.c)
add_library(talus_page OBJECT game/web/host.c)
target_link_libraries(talus_page PRIVATE talus_game)

set(page_library ${CMAKE_CURRENT_SOURCE_DIR}/platform/web/page.js)
foreach(module plain threaded)
    add_executable(talus_${module} $<TARGET_OBJECTS:talus_page>)
    target_link_libraries(talus_${module} PRIVATE talus_game talus::talus)
    set_target_properties(talus_${module} PROPERTIES OUTPUT_NAME talus-${module} SUFFIX .js
        RUNTIME_OUTPUT_DIRECTORY ${TALUS_SITE} LINK_DEPENDS ${page_library})
    # -O1 here leaves out Binaryen's passes, which take a minute. The code is already optimised.
    target_link_options(talus_${module} PRIVATE -O1 --no-entry --js-library ${page_library}
        -sMODULARIZE -sEXPORT_NAME=createTalus -sEXPORTED_RUNTIME_METHODS=FS -sWASM_BIGINT
        -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sASSERTIONS=0
        -sTOTAL_STACK=8MB -sINITIAL_MEMORY=128MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB)
endforeach()
target_link_options(talus_plain PRIVATE -sENVIRONMENT=web)
# A worker starts only while the page is idle, so all are started first, and no more later.
target_link_options(talus_threaded PRIVATE -sENVIRONMENT=web,worker -pthread -Wno-pthreads-mem-growth
    -sPTHREAD_POOL_SIZE=Module.workerCount -sPTHREAD_POOL_SIZE_STRICT=2 -sDEFAULT_PTHREAD_STACK_SIZE=4MB)

file(GLOB page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/web/*)
foreach(file IN LISTS page ITEMS ${TALUS_NODE_MODULES}/geotiff/dist-browser/geotiff.js)
    get_filename_component(name ${file} NAME)
    configure_file(${file} ${TALUS_SITE}/${name} COPYONLY)
endforeach()

# The site is a copy of other people's code too, so it carries their licences.
file(GLOB licences ${TALUS_NODE_MODULES}/*/LICENSE* ${TALUS_NODE_MODULES}/@*/*/LICENSE*
    ${CMAKE_PREFIX_PATH}/licences/* /usr/share/doc/emscripten/copyright
    /usr/share/doc/fonts-dejavu-core/copyright)
file(READ ${PROJECT_SOURCE_DIR}/LICENSE notices)
foreach(file IN LISTS licences)
    string(REGEX REPLACE "/(LICENSE[^/]*|copyright)$" "" name ${file})
    get_filename_component(name ${name} NAME)
    file(READ ${file} text)
    string(APPEND notices "\n\n==== ${name} ====\n\n${text}")
endforeach()
file(WRITE ${TALUS_SITE}/licences.txt "${notices}")
