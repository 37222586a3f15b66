find_path(ENET_INCLUDE_DIR enet/enet.h REQUIRED)
find_library(ENET_LIBRARY enet REQUIRED)

# Part of the program, not of libtalus. Whatever links it also links the objects of talus_core.
add_library(talus_net STATIC
    address.c arena.c beacon.c bot.c client.c link.c match.c net.c protocol.c referee.c roster.c
    server.c squadron.c trail.c)
target_include_directories(talus_net SYSTEM PUBLIC ${ENET_INCLUDE_DIR})
target_include_directories(talus_net PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(talus_net PUBLIC ${ENET_LIBRARY} Threads::Threads m)
