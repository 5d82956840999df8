cmake_minimum_required(VERSION 3.25)
project(lifecast VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Conway's Game of Life as a shared, live place")

option(LIFECAST_TESTS "Build the tests and benchmarks" ON)
option(LIFECAST_FUZZ "Build the libFuzzer targets (Clang only)" OFF)
option(LIFECAST_WERROR "Treat warnings as errors" OFF)
set(LIFECAST_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

include(scripts/cmake/Layers.cmake)

add_subdirectory(common)
add_subdirectory(server)
add_subdirectory(client)

include(scripts/cmake/Packaging.cmake)

if(LIFECAST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
