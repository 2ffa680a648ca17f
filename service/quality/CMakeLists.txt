add_library(droveway_quality STATIC flow_meter.cpp overlaps.cpp quality_meter.cpp)
target_link_libraries(droveway_quality PUBLIC droveway_host)
