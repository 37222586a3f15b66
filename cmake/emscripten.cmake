# The toolchain for WebAssembly. Its libraries are in the folder given as CMAKE_PREFIX_PATH.
# Only linking goes through emcc. Starting it for each source file would triple the build's time,
# so clang is run directly, with the flags that emcc would give it.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(EMSCRIPTEN ON)

if(NOT CMAKE_C_COMPILER)
    execute_process(COMMAND emcc -v OUTPUT_QUIET ERROR_VARIABLE about COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "clang version ([0-9]+).*InstalledDir: ([^\n]+)" about "${about}")
    find_program(CMAKE_C_COMPILER NAMES clang-${CMAKE_MATCH_1} clang PATHS ${CMAKE_MATCH_2} NO_DEFAULT_PATH)
    # Objects with atomics also link without threads, so one compilation serves both modules.
    execute_process(COMMAND emcc --cflags -pthread -msimd128 -msign-ext -mnontrapping-fptoint
        OUTPUT_VARIABLE CMAKE_C_FLAGS_INIT OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(APPEND CMAKE_C_FLAGS_INIT " -D__EMSCRIPTEN_PTHREADS__ -Wno-unused-command-line-argument")
endif()
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
# Debian's emcc does not find Debian's JavaScript parser by itself.
set(CMAKE_C_LINK_EXECUTABLE
    "env NODE_PATH=/usr/share/nodejs emcc <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")

set(CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
