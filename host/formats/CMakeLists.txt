add_library(droveway_formats STATIC moving_ai.cpp text_file.cpp)
target_link_libraries(droveway_formats PUBLIC droveway_options PRIVATE fmt::fmt)
