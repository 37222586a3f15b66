talus_test(export)
talus_test(solid)
if(NOT WIN32) # tests/windows has its counterpart
    talus_test(output)
endif()
talus_benchmark(decode)
