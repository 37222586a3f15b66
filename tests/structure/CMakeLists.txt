# The sanitizers add globals of their own.
if(NOT TALUS_SANITIZE)
    add_test(NAME structure COMMAND ${TALUS_PYTHON} -B -m unittest -v test_structure
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(structure PROPERTIES ENVIRONMENT TALUS_BUILD=${PROJECT_BINARY_DIR})
endif()
