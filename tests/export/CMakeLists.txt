talus_test(export)
talus_benchmark(decode)
