cmake_minimum_required(VERSION 3.21)
project(gate LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(droveway 0.1 REQUIRED)
endif()

add_executable(gate gate.cpp)
target_compile_features(gate PRIVATE cxx_std_20)
target_link_libraries(gate PRIVATE droveway::droveway)

add_executable(gate_c gate.c)
target_link_libraries(gate_c PRIVATE droveway::droveway)
