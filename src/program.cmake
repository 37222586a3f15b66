# The talus program. All of it but main() is a library, so that tests can reach inside.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
find_program(GLAD_PROGRAM glad REQUIRED)
execute_process(COMMAND ${GLAD_PROGRAM} --help OUTPUT_VARIABLE glad_help ERROR_QUIET)
if(NOT glad_help MATCHES "--merge")
    set(old_glad ${GLAD_PROGRAM})
    unset(GLAD_PROGRAM CACHE)
    message(FATAL_ERROR "${old_glad} is not glad 2. 'pipx install glad2' installs that.")
endif()
find_file(TALUS_FONT DejaVuSansMono.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH PATHS /usr/share/fonts /usr/local/share/fonts
    PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-mono-fonts TTF truetype)

set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
    COMMAND ${GLAD_PROGRAM} --quiet --reproducible --merge --api gl:core=3.3,gles2=3.0 --out-path ${glad}
        --extensions GL_ARB_buffer_storage,GL_ARB_clip_control,GL_EXT_clip_control,GL_EXT_texture_filter_anisotropic c
    VERBATIM)
set(generated ${glad}/src/gl.c)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/shaders/*)
foreach(file IN LISTS shaders TALUS_FONT)
    set(includes)
    if(file MATCHES "\\.(vert|frag)$")
        file(GLOB includes ${PROJECT_SOURCE_DIR}/resources/shaders/*.glsl)
    endif()
    get_filename_component(name ${file} NAME)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.c)
    add_custom_command(OUTPUT ${source} DEPENDS ${file} ${includes}
        COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${source}
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
        VERBATIM)
    list(APPEND generated ${source})
endforeach()
add_library(talus_generated STATIC ${generated})
target_include_directories(talus_generated SYSTEM PUBLIC ${glad}/include)
target_compile_options(talus_generated PRIVATE -w)

add_library(talus_game STATIC
    game/actions.c game/choice.c game/completion.c game/console.c game/files.c game/flight.c game/game.c
    game/interpreter.c game/json.c game/options.c game/parameters.c game/render.c
    game/script.c game/settings.c game/state.c game/task.c game/words.c
    game/keys.c game/commands/export_keys.c game/commands/load_keys.c
    game/commands/arguments.c game/commands/camera.c game/commands/capture.c game/commands/command.c
    game/commands/export.c game/commands/load.c game/commands/measure.c game/commands/mesh.c game/commands/net.c
    game/commands/script.c game/commands/shading.c game/commands/sprite.c game/commands/stats.c
    game/commands/table.c game/commands/terrain.c game/commands/voids.c game/commands/voxel.c
    game/hud/console.c game/hud/help.c game/hud/hud.c game/hud/legends.c game/hud/overlay.c
    game/hud/players.c game/hud/profile.c game/hud/widgets.c
    graphics/canvas.c graphics/difference.c graphics/font.c graphics/graphics.c graphics/palette.c
    graphics/mip_level.c
    graphics/scene.c graphics/scene_queries.c graphics/shapes.c graphics/sprites.c
    graphics/gl/device.c graphics/gl/frame.c graphics/gl/maps.c graphics/gl/shapes.c
    graphics/gl/sky.c graphics/gl/sprites.c graphics/gl/terrain.c graphics/gl/canvas.c
    graphics/gl/g_buffer.c graphics/gl/ground.c graphics/gl/windows.c
    graphics/gl/voxel.c graphics/gl/device_array.c graphics/gl/terrain_geometry.c graphics/error_bound.c
    game/commands/figure.c game/hud/map_legend.c graphics/gl/depths.c graphics/gl/sides.c
    game/history.c game/pages.c game/playback.c game/preview.c game/saved_words.c
    game/commands/path.c game/commands/record.c game/commands/save.c
    game/commands/track.c game/hud/marks.c
    graphics/annotations.c graphics/drawn_ground.c graphics/polylines.c graphics/gl/tracks.c
    game/gesture.c game/eye.c
    input/bindings.c input/input.c input/touch.c)
target_compile_definitions(talus_game PUBLIC GLFW_INCLUDE_NONE)
target_include_directories(talus_game SYSTEM PUBLIC ${CGLM_INCLUDE_DIR} PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(talus_game PUBLIC talus_net talus_generated)
if(EMSCRIPTEN)
    include(${CMAKE_CURRENT_LIST_DIR}/site.cmake)
    return()
endif()

find_package(glfw3 3.3 REQUIRED)
target_sources(talus_game PRIVATE game/window.c)
target_link_libraries(talus_game PUBLIC glfw)
if(WIN32 OR APPLE)
    target_sources(talus_game PRIVATE game/offscreen_window.c)
else()
    find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
    find_library(EGL_LIBRARY EGL REQUIRED)
    target_sources(talus_game PRIVATE game/offscreen_egl.c)
    target_include_directories(talus_game SYSTEM PRIVATE ${EGL_INCLUDE_DIR})
    target_link_libraries(talus_game PUBLIC ${EGL_LIBRARY})
endif()

add_executable(talus_program main.c)
target_link_libraries(talus_program PRIVATE talus_game talus_base talus::talus)
set_target_properties(talus_program PROPERTIES OUTPUT_NAME talus RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
