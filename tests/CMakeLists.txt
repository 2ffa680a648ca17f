find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# droveway_test(NAME SOURCES ... LIBRARIES ...) builds a GoogleTest program and gives each case to CTest.
function(droveway_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE droveway_options GTest::gmock GTest::gtest_main ${ARG_LIBRARIES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(simt)
add_subdirectory(checks)
add_subdirectory(kernels)
add_subdirectory(host)
add_subdirectory(formats)
if(DROVEWAY_SERVICE)
  add_subdirectory(service)
endif()
