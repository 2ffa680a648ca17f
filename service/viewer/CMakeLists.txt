find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

# The scripts go into the page in the order given, after those that both pages have.
function(embed_page name connect)
  set(scripts reader.js camera.js shapes.js dots.js density.js overlays.js scene.js panels.js viewer.js ${ARGN})
  list(TRANSFORM scripts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/page/)
  add_custom_command(
    OUTPUT ${name}.cpp
    COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page "-DSCRIPTS=${scripts}" -DNAME=${name}
            -DCONNECT=${connect} -DOUT=${name}.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
    DEPENDS embed_page.cmake page/index.html page/style.css ${scripts}
    VERBATIM)
endfunction()
embed_page(page_template none replay_data.js timeline.js replay.js)
embed_page(live_page self live_world.js squads.js sandbox.js live.js)

# Replays and pictures of a world. No protobuf or gRPC.
add_library(droveway_viewer STATIC
  agent_frames.cpp canvas.cpp density.cpp explanation_log.cpp layers.cpp live.cpp map_picture.cpp markings.cpp palette.cpp
  pictures.cpp replay_writer.cpp replay_page.cpp run_header.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/live_page.cpp ${CMAKE_CURRENT_BINARY_DIR}/page_template.cpp)
target_link_libraries(droveway_viewer PUBLIC droveway_host PRIVATE PNG::PNG ZLIB::ZLIB fmt::fmt)
