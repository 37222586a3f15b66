# Part of the program, not of libtalus. Whatever links it also links libtalus and talus_base.
add_library(talus_net STATIC)
target_include_directories(talus_net PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

option(TALUS_ENET "Build flying together, which needs ENet" ON)
if(NOT TALUS_ENET)
    target_sources(talus_net PRIVATE no_net.c)
    return()
endif()

find_path(ENET_INCLUDE_DIR enet/enet.h REQUIRED)
find_library(ENET_LIBRARY enet REQUIRED)
file(STRINGS ${ENET_INCLUDE_DIR}/enet/enet.h enet_limits REGEX maximumWaitingData)
if(NOT enet_limits)
    message(FATAL_ERROR "The ENet in ${ENET_INCLUDE_DIR} is too old: Talus needs 1.3.12 or later.")
endif()

target_sources(talus_net PRIVATE
    address.c beacon.c bot.c bot_pool.c client.c identity.c interpolation.c match.c net.c protocol.c
    replica.c server.c shared_world.c speed_check.c transport.c)
target_include_directories(talus_net SYSTEM PUBLIC ${ENET_INCLUDE_DIR})
target_link_libraries(talus_net PUBLIC ${ENET_LIBRARY} m)
