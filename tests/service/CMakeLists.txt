find_package(fmt REQUIRED)

droveway_test(service_test
  SOURCES cli_test.cpp end_to_end_test.cpp process.cpp scene_test.cpp server_test.cpp wire_test.cpp
  LIBRARIES droveway_server droveway_grpc droveway_cuda fmt::fmt)
add_dependencies(service_test droveway droveway-demo)
target_compile_definitions(service_test PRIVATE
  DROVEWAY_PROGRAM="$<TARGET_FILE:droveway>"
  DROVEWAY_DEMO="$<TARGET_FILE:droveway-demo>"
  DROVEWAY_SCENES="${PROJECT_SOURCE_DIR}/scenes")
