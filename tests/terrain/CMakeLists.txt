talus_test(terrain)
talus_test(ray stepping_ray.c)
talus_test(terrain_api)
talus_test(thread_limit)
