add_library(net_support STATIC mock_game.c raw_peer.c relay.c)
target_link_libraries(net_support PUBLIC talus_net test_support)
# test_support holds the objects of talus_core, so the linker must see it after talus_net.
set(libraries net_support talus_net test_support)

foreach(name IN ITEMS protocol match interpolation session lookup bad_peer processes)
    talus_test(net_${name})
    target_link_libraries(test_net_${name} PRIVATE ${libraries})
endforeach()

# No test asks a real name server.
target_link_options(test_net_lookup PRIVATE LINKER:--wrap=enet_address_set_host)

add_executable(net_peer peer.c)
target_link_libraries(net_peer PRIVATE ${libraries})
add_dependencies(test_net_processes net_peer)
target_compile_definitions(test_net_processes PRIVATE PEER_PROGRAM="$<TARGET_FILE:net_peer>")

talus_benchmark(net)
target_link_libraries(bench_net PRIVATE ${libraries})

talus_fuzzer(net ../fuzz/fuzz_net.c)
target_link_libraries(fuzz_net PRIVATE talus_net test_support)
if(TALUS_FUZZ)
    target_compile_options(talus_net PRIVATE -fsanitize=fuzzer-no-link)
endif()
