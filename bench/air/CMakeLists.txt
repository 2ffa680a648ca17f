add_executable(droveway-air main.cpp voxel_a_star.cpp)
target_link_libraries(droveway-air PRIVATE droveway_host droveway_levels droveway_cuda fmt::fmt)
