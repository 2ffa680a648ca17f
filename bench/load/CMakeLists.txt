find_package(CLI11 CONFIG REQUIRED)

add_executable(droveway-load bad_neighbours.cpp main.cpp remote.cpp trials.cpp ${PROJECT_SOURCE_DIR}/tests/support/process.cpp)
target_link_libraries(droveway-load PRIVATE droveway_stress droveway_grpc droveway_cuda CLI11::CLI11 fmt::fmt)
add_dependencies(droveway-load droveway)
