target_sources(talus_core PRIVATE
    camera_presets.c crater.c degrees.c geometry.c georeference.c holes.c large_voids.c lattice.c pyramid.c query.c ray.c scatter.c sea.c
    lone_heights.c sources.c strays.c terrain.c vertex_attributes.c voids.c
    first_view.c geodesic.c probe.c profile.c sun.c ../math/framing.c)

target_sources(talus_core PRIVATE track.c)

add_subdirectory(generate)
add_subdirectory(io)
add_subdirectory(export)
add_subdirectory(tin)
