target_sources(talus_core PRIVATE
    crater.c geometry.c lattice.c place.c pyramid.c query.c ray.c scatter.c terrain.c vantage.c voids.c)

add_subdirectory(export)
add_subdirectory(generate)
add_subdirectory(io)
