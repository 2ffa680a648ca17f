find_package(fmt REQUIRED)

add_library(droveway_host STATIC
  checks.cpp shape_math.cpp
  ground/bypass.cpp ground/clearance.cpp ground/congestion.cpp ground/ground.cpp ground/outline.cpp ground/passage.cpp ground/places.cpp
  ground/portals.cpp ground/wall_index.cpp
  routes/bottleneck.cpp routes/corridor_search.cpp routes/goal_cells.cpp routes/path_finder.cpp routes/portal_graph.cpp
  routes/router.cpp routes/smoothing.cpp routes/tile_flood.cpp
  world/choose_backend.cpp world/engine.cpp world/engine_commands.cpp world/explain.cpp world/field_cache.cpp
  world/moving_obstacles.cpp world/orders.cpp world/planning.cpp world/roster.cpp world/routes.cpp world/scatter.cpp
  world/snap.cpp world/status_log.cpp world/terrain.cpp world/world.cpp world/world_inspector.cpp)
target_link_libraries(droveway_host PUBLIC droveway_kernels PRIVATE fmt::fmt)

add_subdirectory(formats)
add_subdirectory(quality)
