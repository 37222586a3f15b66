option(TALUS_FUZZ "Link the fuzz targets with libFuzzer; needs clang, and goes with TALUS_SANITIZE" OFF)

if(TALUS_FUZZ)
    # Whatever links the library's objects is instrumented too, which stops loops vectorising.
    target_compile_options(talus_core PUBLIC -fsanitize=fuzzer-no-link -Wno-pass-failed)
    target_link_options(talus_core PUBLIC -fsanitize=fuzzer-no-link)
endif()

# talus_fuzzer(NAME SOURCE...): fuzz/fuzz_NAME, from sources that include "fuzz/fuzz.h" and define
# its function. Without TALUS_FUZZ, the program replays the files that it is given.
function(talus_fuzzer name)
    add_executable(fuzz_${name} ${ARGN})
    target_link_libraries(fuzz_${name} PRIVATE test_support)
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
    if(TALUS_FUZZ)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/replay.c)
    endif()
endfunction()

talus_fuzzer(load fuzz_load.c)
