find_package(Protobuf REQUIRED)
find_package(gRPC CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

# Tests spend little time in this code. Under a sanitizer, optimising it would take longer than running it.
if(DROVEWAY_SANITIZE)
  add_compile_options(-O0)
endif()

add_subdirectory(${PROJECT_SOURCE_DIR}/proto ${PROJECT_BINARY_DIR}/proto)
if(DROVEWAY_SANITIZE MATCHES thread)
  target_link_options(droveway_proto INTERFACE LINKER:--version-script=${PROJECT_SOURCE_DIR}/tests/tsan/no_exports.map)
endif()

# Messages to and from host types, and loading and running scenes. No gRPC.
add_library(droveway_wire STATIC
  wire/chunks.cpp wire/command_batch.cpp wire/decode.cpp wire/encode.cpp wire/encode_frame.cpp wire/json_error.cpp
  wire/json_file.cpp wire/map.cpp wire/map_file.cpp wire/parse_request.cpp wire/payload.cpp wire/scene.cpp
  wire/geometry.cpp wire/measures.cpp wire/questions.cpp wire/scene_run.cpp wire/tick_commands.cpp wire/view.cpp)
target_link_libraries(droveway_wire PUBLIC droveway_host droveway_proto PRIVATE droveway_levels droveway_stress fmt::fmt)

# Journals and recordings, and the log that they and the server write to.
add_library(droveway_store STATIC
  log.cpp store/file.cpp store/history.cpp store/journal_format.cpp store/open_files.cpp store/recent_states.cpp store/recording.cpp
  store/state_dir.cpp store/stored_tick.cpp ${PROJECT_SOURCE_DIR}/host/saves/format1/journal.cpp)
target_link_libraries(droveway_store
  PUBLIC droveway_wire
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL spdlog::spdlog)

# gRPC serves the health service without its descriptor, which reflection needs.
find_path(GRPC_PROTOS grpc/health/v1/health.proto PATHS /usr/share/grpc-proto REQUIRED)
droveway_messages(droveway_health_proto ROOT ${GRPC_PROTOS} grpc/health/v1/health)

# Only server.cpp and grpc_calls.cpp see gRPC's headers, which are slow to compile.
add_library(droveway_server STATIC
  server/address.cpp server/api.cpp server/audience.cpp server/call_threads.cpp server/chores.cpp server/grpc_calls.cpp server/disk_quota.cpp server/errors.cpp server/hosted_world.cpp server/inbox.cpp
  server/heaps.cpp server/hosting.cpp server/info.cpp server/listener.cpp server/match.cpp server/memory_quota.cpp server/metrics.cpp server/quota.cpp
  server/scheduler.cpp server/server.cpp server/status_server.cpp server/tls.cpp server/tokens.cpp server/worlds.cpp
  server/failover.cpp server/hosted_recovery.cpp server/http_server.cpp server/live_view.cpp server/publisher.cpp
  server/replies.cpp server/reply_size.cpp server/work.cpp server/world_quotas.cpp)
set_source_files_properties(server/grpc_calls.cpp server/memory_quota.cpp server/server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(server/info.cpp PROPERTIES COMPILE_DEFINITIONS DROVEWAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(droveway_server
  PUBLIC droveway_store
  PRIVATE droveway_levels droveway_viewer droveway_grpc droveway_health_proto gRPC::grpc++_reflection fmt::fmt nlohmann_json::nlohmann_json OpenSSL::SSL
          PkgConfig::httplib prometheus-cpp::core)

add_subdirectory(viewer)

add_executable(droveway
  cli/import.cpp cli/main.cpp cli/output_file.cpp cli/path.cpp cli/picture_file.cpp cli/progress.cpp cli/report.cpp
  cli/serve.cpp cli/replay.cpp cli/simulate.cpp cli/stress.cpp cli/stress_plot.cpp cli/stress_report.cpp
  cli/flow_plot.cpp cli/settings_file.cpp cli/svg.cpp cli/trajectory.cpp cli/worlds.cpp)
target_compile_definitions(droveway PRIVATE DROVEWAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(droveway
  PRIVATE droveway_server droveway_viewer droveway_quality droveway_stress droveway_levels droveway_cuda CLI11::CLI11
          fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
include(${PROJECT_SOURCE_DIR}/cmake/build_facts.cmake)
target_sources(droveway PRIVATE cli/doctor.cpp ${DROVEWAY_BUILD_FACTS})
add_dependencies(droveway droveway_build_facts)

add_executable(droveway-demo demo/level.cpp demo/main.cpp)
target_link_libraries(droveway-demo PRIVATE droveway_options droveway_grpc fmt::fmt)
