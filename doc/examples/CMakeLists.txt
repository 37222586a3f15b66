cmake_minimum_required(VERSION 3.21)
project(talus_examples C)

if(NOT TARGET talus::talus)
    find_package(talus REQUIRED)
endif()

add_executable(survey survey.c)
target_link_libraries(survey PRIVATE talus::talus)

find_package(glfw3 3.3 QUIET)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)
if(glfw3_FOUND AND OPENGL_FOUND)
    add_executable(flyover flyover.c)
    target_link_libraries(flyover PRIVATE talus::talus glfw OpenGL::GL m)
endif()
