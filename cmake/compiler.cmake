# Language, warnings and sanitizers for everything in this project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_DEFAULT_SOURCE)
add_compile_options(
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wcast-qual
    -Wstrict-prototypes -Wmissing-prototypes
    # Without fused multiply-adds, vector and plain code give the same bits on every processor.
    -ffp-contract=off
    # Nothing reads errno after sqrt or traps on floats, and both would stop loops vectorising.
    -fno-math-errno -fno-trapping-math
    # Takes "omp simd" as a hint to vectorise. It brings no threads and no library.
    -fopenmp-simd
    # Fast also inside a project that sets no build type.
    $<$<CONFIG:>:-O3>)

# "omp simd" is a hint, which clang cannot take on every processor or under a sanitizer.
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)

if(MINGW)
    add_compile_definitions(__USE_MINGW_ANSI_STDIO=1 _FILE_OFFSET_BITS=64 _USE_MATH_DEFINES)
    # Its isfinite and isnan are macros that convert their argument to every floating type.
    add_compile_options(-Wno-float-conversion)
    # gcc spills AVX registers as if the stack were aligned to 32 bytes, and on Windows it is not.
    add_compile_options(-Wa,-muse-unaligned-vector-move)
    # No DLL but the system's is needed, and stacks are as deep as on Linux.
    add_link_options(-static -Wl,--stack,8388608)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()

if(EMSCRIPTEN)
    set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
endif()

if(TALUS_WERROR)
    add_compile_options(-Werror)
endif()
if(TALUS_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow)
    add_compile_options(${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -UNDEBUG)
    add_link_options(${sanitizers})
endif()
