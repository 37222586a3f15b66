talus_test(generate)
talus_test(noise)
