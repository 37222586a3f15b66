talus_test(export)
