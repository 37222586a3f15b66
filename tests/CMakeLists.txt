find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
    message(STATUS "cmocka was not found, so the tests are left out")
    return()
endif()

if(WIN32)
    set(TALUS_GDAL_SONAME "") # there is no GDAL for Windows to test with
    include_directories(SYSTEM ${CMAKE_PREFIX_PATH}/include)
endif()

add_library(test_support STATIC support/mirror.c support/support.c support/test_source.c support/with_voids.c $<TARGET_OBJECTS:talus_core> $<TARGET_OBJECTS:talus_base>)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC talus_core ${CMOCKA_LIBRARY})

# talus_test(NAME [SOURCE...]): test_NAME.c as a test that runs in a scratch folder of its own.
function(talus_test name)
    add_executable(test_${name} test_${name}.c ${ARGN})
    target_link_libraries(test_${name} PRIVATE test_support)
    set(scratch ${PROJECT_BINARY_DIR}/scratch/${name})
    file(MAKE_DIRECTORY ${scratch})
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${scratch})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# talus_skipped_test(NAME REASON): lists a test that this build cannot have as skipped.
function(talus_skipped_test name reason)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped")
endfunction()

# talus_benchmark(NAME [SOURCE...]): tests/bench/bench_NAME.c, built as bench/bench_NAME.
function(talus_benchmark name)
    add_executable(bench_${name} ${PROJECT_SOURCE_DIR}/tests/bench/bench_${name}.c ${ARGN})
    target_link_libraries(bench_${name} PRIVATE test_support)
    set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
    # Their times would mean nothing.
    if(CMAKE_CROSSCOMPILING OR TALUS_SANITIZE)
        set_target_properties(bench_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

add_subdirectory(export)
add_subdirectory(generate)
add_subdirectory(io)
add_subdirectory(paging)
add_subdirectory(roam)
add_subdirectory(surface)
add_subdirectory(terrain)
add_subdirectory(tin)
add_subdirectory(voxel)

if(WIN32)
    add_subdirectory(windows)
elseif(TALUS_PROGRAM)
    # Mesa leaves memory behind at exit.
    set(driver_environment LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver_leaks.txt:print_suppressions=0)
    add_subdirectory(game)
    add_subdirectory(headers)
    add_subdirectory(net)
    add_subdirectory(program)
    add_subdirectory(structure)
    add_library(keep_libraries OBJECT support/keep_libraries.c)
    if(TALUS_SANITIZE)
        target_link_libraries(talus_program PRIVATE keep_libraries)
        target_link_libraries(test_driver PRIVATE keep_libraries)
        target_link_libraries(test_gles PRIVATE keep_libraries)
        target_link_libraries(test_steady_frame PRIVATE keep_libraries)
    endif()
endif()

add_subdirectory(release)
