find_package(fmt REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)

set_property(DIRECTORY PROPERTY LABELS service)

add_library(droveway_process STATIC ${PROJECT_SOURCE_DIR}/tests/support/process.cpp)
target_link_libraries(droveway_process PRIVATE droveway_options)

droveway_test(service_test
  SOURCES access_test.cpp browser.cpp cli_test.cpp clock_test.cpp end_to_end_test.cpp hosting_test.cpp heights_test.cpp import_test.cpp
          limits_test.cpp live_view_test.cpp operations_test.cpp picture_test.cpp replay_writer_test.cpp replay_page_test.cpp scene_test.cpp
          heaps_test.cpp measures_test.cpp numbers_test.cpp server_test.cpp stress_cli_test.cpp views_test.cpp wire_test.cpp
  LIBRARIES droveway_process droveway_server droveway_viewer droveway_grpc droveway_cuda fmt::fmt
            nlohmann_json::nlohmann_json PNG::PNG PkgConfig::httplib)
# The tests' own code waits on servers, and optimising it would double the time to compile it.
target_compile_options(service_test PRIVATE -O0)
add_dependencies(service_test droveway droveway-demo)
target_compile_definitions(service_test PRIVATE
  DROVEWAY_DEMO="$<TARGET_FILE:droveway-demo>"
  DROVEWAY_DEMO_SCRIPT="${PROJECT_SOURCE_DIR}/scripts/demo.sh"
  DROVEWAY_SCENES="${PROJECT_SOURCE_DIR}/scenes")

droveway_test(durability_test
  SOURCES deploy_test.cpp durability_test.cpp
  LIBRARIES droveway_process droveway_server droveway_grpc droveway_cuda fmt::fmt)
target_compile_options(durability_test PRIVATE -O0)
add_dependencies(durability_test droveway)
target_compile_definitions(durability_test PRIVATE
  DROVEWAY_DEPLOY="${PROJECT_SOURCE_DIR}/service/deploy")

droveway_test(store_test
  SOURCES failed_gpu_test.cpp store_test.cpp upgrade_test.cpp
  LIBRARIES droveway_process droveway_server droveway_cuda_emulated fmt::fmt)
target_compile_options(store_test PRIVATE -O0)

if(TARGET droveway-load)
  add_dependencies(service_test droveway-load)
  target_compile_definitions(service_test PRIVATE DROVEWAY_LOAD="$<TARGET_FILE:droveway-load>")
endif()
