find_package(CLI11 CONFIG REQUIRED)

add_executable(droveway-check compare_scene.cpp main.cpp time_fields.cpp time_ticks.cpp time_workload.cpp)
target_link_libraries(droveway-check PRIVATE droveway_stress droveway_whole_fields droveway_wire droveway_cuda CLI11::CLI11 fmt::fmt)
