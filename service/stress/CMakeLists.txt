find_package(fmt REQUIRED)

add_library(droveway_stress STATIC
  battle.cpp churn.cpp city.cpp horde.cpp largest_count.cpp measure.cpp memory.cpp plaza.cpp siege.cpp
  stream_cases.cpp two_streams.cpp workload.cpp)
target_link_libraries(droveway_stress PUBLIC droveway_host PRIVATE fmt::fmt)
