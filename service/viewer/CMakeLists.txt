find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

# The scripts go into the page in this order.
set(scripts recording.js camera.js shapes.js overlays.js scene.js panels.js timeline.js main.js)
list(TRANSFORM scripts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/)
add_custom_command(
  OUTPUT page_template.cpp
  COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page "-DSCRIPTS=${scripts}" -DOUT=page_template.cpp
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS embed_page.cmake page/index.html page/style.css ${scripts}
  VERBATIM)

# Replays and pictures of a world. No protobuf or gRPC.
add_library(droveway_viewer STATIC
  agent_frames.cpp canvas.cpp density.cpp explanation_log.cpp layers.cpp markings.cpp palette.cpp pictures.cpp recorder.cpp
  replay_page.cpp ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
target_link_libraries(droveway_viewer PUBLIC droveway_host PRIVATE PNG::PNG ZLIB::ZLIB fmt::fmt)
