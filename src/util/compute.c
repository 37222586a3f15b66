#include "talus/util/compute.h"

#include <omp.h>

enum { MAX_THREADS = 256 };

bool talus_use_avx2(talus_compute compute)
{
#if TALUS_HAS_AVX2
    return !compute.no_simd && __builtin_cpu_supports("avx2");
#else
    (void)compute;
    return false;
#endif
}

int talus_thread_count(talus_compute compute)
{
    const int wanted = compute.threads > 0 ? compute.threads : omp_get_max_threads();
    return wanted < MAX_THREADS ? wanted : MAX_THREADS;
}
