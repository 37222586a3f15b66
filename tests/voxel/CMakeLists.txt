talus_benchmark(voxel)
