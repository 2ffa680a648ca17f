find_package(fmt REQUIRED)

add_library(droveway_workloads STATIC two_streams.cpp)
target_link_libraries(droveway_workloads PUBLIC droveway_host)

add_subdirectory(peers)
add_subdirectory(routes)
if(DROVEWAY_SERVICE)
  add_subdirectory(check)
endif()
