talus_test(terrain)
