# Debian's Python comes first, as it is the one that has the packaged modules.
find_program(TALUS_PYTHON python3 HINTS /usr/bin)

set(names commands exports figures films paging paged_pictures saving tin flying_together gltf_validator ground places rendering voids window writing packages wayland)
if(TALUS_GDAL_SONAME)
    list(APPEND names tracks)
else()
    talus_skipped_test(program_tracks "this build has no GDAL")
endif()
if(TALUS_INSTALL AND NOT TALUS_SANITIZE)
    list(APPEND names install)
endif()
foreach(name IN LISTS names)
    add_test(NAME program_${name} COMMAND ${TALUS_PYTHON} -B -m unittest -v test_${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(program_${name} PROPERTIES TIMEOUT 1200
        ENVIRONMENT "TALUS=$<TARGET_FILE:talus_program>;${driver_environment}")
endforeach()
set_tests_properties(program_gltf_validator program_packages program_wayland
    PROPERTIES SKIP_REGULAR_EXPRESSION "skipped=")

# These are built where they are used. Here they get the project's warnings and lint.
add_library(checked_elsewhere OBJECT ../tools/oracle.c
    ${PROJECT_SOURCE_DIR}/doc/examples/survey.c ${PROJECT_SOURCE_DIR}/doc/examples/flyover.c)
target_link_libraries(checked_elsewhere PRIVATE talus::talus glfw)
