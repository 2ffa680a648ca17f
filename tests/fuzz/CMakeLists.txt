find_package(fmt REQUIRED)

# Other builds only compile it, so that it keeps compiling.
add_library(fuzz_targets OBJECT targets.cpp)
target_link_libraries(fuzz_targets PUBLIC droveway_store droveway_levels)

add_executable(snapshot-seeds snapshot_seeds.cpp)
target_link_libraries(snapshot-seeds PRIVATE droveway_host droveway_cuda)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
  add_executable(droveway-fuzz $<TARGET_OBJECTS:fuzz_targets>)
  target_link_libraries(droveway-fuzz PRIVATE droveway_store droveway_levels droveway_cuda fmt::fmt)
  target_link_options(droveway-fuzz PRIVATE -fsanitize=fuzzer)
endif()
