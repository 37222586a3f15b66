find_path(ENET_INCLUDE_DIR enet/enet.h REQUIRED)
find_library(ENET_LIBRARY enet REQUIRED)

# Part of the program, not of libtalus. Whatever links it also links libtalus and talus_base.
add_library(talus_net STATIC
    address.c beacon.c bot.c bot_pool.c client.c identity.c interpolation.c match.c net.c protocol.c
    replica.c server.c shared_world.c speed_check.c transport.c)
target_include_directories(talus_net SYSTEM PUBLIC ${ENET_INCLUDE_DIR})
target_include_directories(talus_net PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(talus_net PUBLIC ${ENET_LIBRARY} m)
