target_sources(talus_core PRIVATE
    cache.c fill.c index.c index_build.c levels.c page.c page_queue.c paged.c paged_ground.c
    paged_open.c paged_queries.c paged_ray.c patch.c squares.c window.c)
