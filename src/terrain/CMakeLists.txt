target_sources(talus_core PRIVATE
    camera_presets.c crater.c curvature.c degrees.c first_view.c geodesic.c geometry.c georeference.c
    hole_queries.c holes.c large_voids.c lattice.c lone_heights.c probe.c profile.c pyramid.c query.c
    ray.c scatter.c sea.c sides.c sources.c strays.c sun.c terrain.c track.c vertex_attributes.c voids.c
    ../math/framing.c)

add_subdirectory(film)
add_subdirectory(generate)
add_subdirectory(io)
add_subdirectory(export) # after io, which looks for the libraries that both use
add_subdirectory(paging)
add_subdirectory(tin)
