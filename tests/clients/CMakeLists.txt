set_property(DIRECTORY PROPERTY LABELS service)

droveway_test(client_test
  SOURCES calls_test.cpp client_test.cpp
  LIBRARIES droveway::droveway droveway_levels droveway_process)
target_compile_options(client_test PRIVATE -O0)
add_dependencies(client_test droveway)
target_compile_definitions(client_test PRIVATE DROVEWAY_SCENES="${PROJECT_SOURCE_DIR}/scenes")

# Each of these runs a file of pytest cases, with the Python client installed from its wheel.
set(run ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR})
add_test(NAME Clients.wheel COMMAND ${run} install)
set_tests_properties(Clients.wheel PROPERTIES FIXTURES_SETUP python_client TIMEOUT 600)
foreach(name python views complete package csharp docs)
  add_test(NAME Clients.${name} COMMAND ${run} ${name})
  set_tests_properties(Clients.${name} PROPERTIES
    FIXTURES_REQUIRED python_client TIMEOUT 900 SKIP_REGULAR_EXPRESSION "SKIPPED")
endforeach()
set_tests_properties(Clients.csharp Clients.docs PROPERTIES RESOURCE_LOCK dotnet)  # they share its install and its output
