# What only Windows has. .ci/windows runs these, and the library's other tests, under Wine.
talus_test(windows_files)
talus_test(windows_child)

# Stand-ins for programs of which there is no Windows build here.
add_executable(mock_ffmpeg mock_ffmpeg.c)
set_target_properties(mock_ffmpeg PROPERTIES OUTPUT_NAME ffmpeg)
add_library(mock_gdal SHARED mock_gdal.c)
set_target_properties(mock_gdal PROPERTIES PREFIX "" OUTPUT_NAME gdal310)

find_program(TALUS_PYTHON python3 HINTS /usr/bin)
add_test(NAME windows_program COMMAND ${TALUS_PYTHON} -B -m unittest -v test_windows_program
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(windows_program PROPERTIES ENVIRONMENT
    "TALUS_WINDOWS_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/program")
