talus_test(export)
talus_test(solid)
talus_test(output)
talus_benchmark(decode)
