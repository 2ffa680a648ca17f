find_package(fmt REQUIRED)
find_package(Protobuf REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# The importers need these and nothing else of the host.
add_library(droveway_shapes STATIC shape_math.cpp triangulate.cpp)
target_link_libraries(droveway_shapes PUBLIC droveway_kernels)

droveway_messages(droveway_save_proto droveway/save/v2/save)

add_library(droveway_host STATIC
  model/checks.cpp model/gatherings.cpp model/manner.cpp model/map.cpp model/order_table.cpp model/roster.cpp
  model/conducts.cpp model/itinerary.cpp model/order_table_legs.cpp model/site.cpp model/status_log.cpp
  model/apply/agent_commands.cpp model/apply/map_commands.cpp model/apply/order_commands.cpp model/apply/scatter.cpp
  model/apply/conduct_commands.cpp model/apply/goal_fitter.cpp model/apply/move_command.cpp model/apply/snap.cpp
  ground/areas.cpp ground/bypass.cpp ground/cell_flood.cpp ground/census.cpp ground/clearance.cpp
  ground/congestion.cpp ground/free_places.cpp
  ground/floor_heights.cpp ground/floor_outline.cpp ground/gaps.cpp ground/ground.cpp ground/islands.cpp
  ground/breach_connections.cpp ground/link_connections.cpp
  ground/minor_edit.cpp ground/moving_obstacles.cpp ground/outline.cpp ground/passable_cells.cpp
  ground/passable_tile.cpp ground/places.cpp ground/portals.cpp
  ground/seam_connections.cpp ground/wall_index.cpp ground/wall_index_lines.cpp
  routes/bottleneck.cpp routes/destinations.cpp
  routes/goal_cells.cpp routes/near_search.cpp routes/path_finder.cpp routes/portal_graph.cpp
  routes/portal_search.cpp routes/route_cache.cpp routes/route_finder.cpp routes/router.cpp routes/routers.cpp
  routes/search_scheduler.cpp routes/smoothing.cpp routes/survey.cpp routes/tile_ways.cpp
  fields/coverage.cpp fields/field_batch.cpp fields/field_cache.cpp fields/field_rows.cpp fields/field_slices.cpp
  fields/field.cpp fields/ground_tiles.cpp fields/hunts.cpp fields/sliced_field.cpp
  air/air_path_finder.cpp air/air_search.cpp air/airspace.cpp air/curve.cpp air/octree.cpp air/shared_routes.cpp
  air/sky.cpp air/solid.cpp air/solids_of.cpp
  travel/crossings.cpp travel/flights.cpp travel/flights_arrival.cpp travel/flights_following.cpp
  travel/flights_conduct.cpp travel/legs.cpp travel/flights_planning.cpp
  travel/flights_searching.cpp travel/formation.cpp travel/journey.cpp travel/placement.cpp travel/planning.cpp
  travel/planning_arrival.cpp travel/planning_changes.cpp travel/planning_choice.cpp travel/routes.cpp travel/routes_following.cpp
  travel/walkers.cpp
  parts/stage_settings.cpp parts/world_parts.cpp
  queries/agent_columns.cpp queries/agent_queries.cpp queries/explain.cpp queries/query_desk.cpp queries/world_inspector.cpp
  world/choose_backend.cpp world/tick.cpp world/world.cpp
  saves/agent_facts.cpp saves/envelope.cpp saves/fact_values.cpp saves/ground_facts.cpp saves/order_facts.cpp
  saves/conduct_facts.cpp saves/itinerary_facts.cpp saves/order_terms.cpp saves/save.cpp saves/settings_facts.cpp saves/values.cpp
  saves/resume/archive.cpp saves/resume/fields.cpp saves/resume/flights.cpp saves/resume/ground.cpp
  saves/resume/orders.cpp saves/resume/resume.cpp saves/resume/routes.cpp
  saves/format1/plans.cpp saves/format1/snapshot.cpp)
target_link_libraries(droveway_host
  PUBLIC droveway_kernels droveway_shapes
  PRIVATE droveway_save_proto fmt::fmt zstd::libzstd_shared ${XXHASH_LIBRARY})

add_subdirectory(levels)
