# What 0.1.0 released keeps working. README.md here says what each test allows.

# frozen: against the headers of 0.1.0, whose folder comes before the one that talus::talus brings.
# current: the same sources against today's.
foreach(headers IN ITEMS frozen current)
    set(api test_release_api_${headers})
    add_executable(${api} test_release_api.c)
    target_compile_definitions(${api} PRIVATE RELEASE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(${api} PRIVATE talus::talus ${CMOCKA_LIBRARY} m)
    set(scratch ${PROJECT_BINARY_DIR}/scratch/release_api_${headers})
    file(MAKE_DIRECTORY ${scratch})
    add_test(NAME release_api_${headers} COMMAND ${api} WORKING_DIRECTORY ${scratch})
    if(WIN32)
        set_tests_properties(release_api_${headers} PROPERTIES ENVIRONMENT WINEPATH=${PROJECT_BINARY_DIR})
    endif()

    add_library(declarations_${headers} OBJECT declarations.c)
    target_link_libraries(declarations_${headers} PRIVATE talus::talus)
endforeach()
foreach(target IN ITEMS test_release_api_frozen declarations_frozen)
    target_include_directories(${target} BEFORE PRIVATE include)
    target_compile_definitions(${target} PRIVATE FROZEN_HEADERS)
endforeach()

add_executable(test_release_declarations test_release_declarations.c)
target_link_libraries(test_release_declarations PRIVATE declarations_frozen declarations_current)
add_test(NAME release_declarations COMMAND test_release_declarations)

if(TALUS_PROGRAM AND NOT WIN32)
    talus_test(release_protocol)
    target_link_libraries(test_release_protocol PRIVATE talus_net test_support)

    foreach(name IN ITEMS console wire)
        add_test(NAME release_${name} COMMAND ${TALUS_PYTHON} -B -m unittest -v test_${name}
            WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
        set_tests_properties(release_${name} PROPERTIES ENVIRONMENT
            "TALUS=$<TARGET_FILE:talus_program>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/program;${driver_environment}")
    endforeach()
endif()
