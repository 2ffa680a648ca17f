add_executable(droveway-meshes main.cpp nav_mesh.cpp)
target_link_libraries(droveway-meshes PRIVATE droveway_host droveway_levels droveway_cuda fmt::fmt recast::Recast recast::Detour)
