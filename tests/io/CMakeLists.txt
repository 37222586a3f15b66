add_subdirectory(../fuzz ${PROJECT_BINARY_DIR}/tests/fuzz)
