find_package(fmt REQUIRED)
add_library(droveway_host INTERFACE)
target_link_libraries(droveway_host INTERFACE droveway_options)
add_subdirectory(formats)
