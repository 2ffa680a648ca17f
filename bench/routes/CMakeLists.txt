add_executable(droveway-routes detour_paths.cpp live_worlds.cpp main.cpp plain_a_star.cpp queries.cpp untidy.cpp)
target_link_libraries(droveway-routes
  PRIVATE droveway_whole_fields droveway_levels droveway_cuda fmt::fmt recast::Recast recast::Detour)
