talus_test(tin tin_checks.c)
talus_benchmark(tin)
