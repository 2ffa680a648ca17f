add_library(droveway_whole_fields STATIC whole_fields.cpp)
target_link_libraries(droveway_whole_fields PUBLIC droveway_host)

add_executable(droveway-fields fast_marching.cpp main.cpp)
target_link_libraries(droveway-fields PRIVATE droveway_whole_fields droveway_levels droveway_cuda fmt::fmt)
