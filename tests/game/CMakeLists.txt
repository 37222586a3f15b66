foreach(name console driver gesture gles input mip_level steady_frame sprites words)
    talus_test(${name})
    target_link_libraries(test_${name} PRIVATE talus_game test_support)
endforeach()
target_compile_definitions(test_steady_frame PRIVATE GDAL_SONAME="${TALUS_GDAL_SONAME}")
target_link_options(test_steady_frame PRIVATE
    -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
set_tests_properties(driver gles steady_frame PROPERTIES ENVIRONMENT "${driver_environment}")
set_property(TEST gles APPEND PROPERTY ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

talus_fuzzer(commands fuzz_commands.c)
target_link_libraries(fuzz_commands PRIVATE talus_game test_support)

talus_benchmark(tracks)
target_link_libraries(bench_tracks PRIVATE talus_game test_support)
