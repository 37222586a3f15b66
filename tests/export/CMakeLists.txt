talus_test(export)
talus_test(output)
talus_benchmark(decode)
