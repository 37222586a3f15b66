talus_test(terrain)
talus_test(ray stepping_ray.c)
