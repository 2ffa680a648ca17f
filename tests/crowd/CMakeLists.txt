find_package(fmt REQUIRED)

add_library(crowd_trial STATIC trial.cpp)
target_link_libraries(crowd_trial PUBLIC droveway_quality PRIVATE GTest::gtest)

droveway_test(crowd_invariants_test
  SOURCES equal_bits_test.cpp property_test.cpp
  LIBRARIES crowd_trial droveway_cuda_emulated)

# Whole crowds are too slow under a sanitizer.
if(DROVEWAY_SANITIZE)
  target_compile_definitions(crowd_invariants_test PRIVATE DROVEWAY_PROPERTY_SEEDS=3)
  return()
endif()
target_compile_definitions(crowd_invariants_test PRIVATE DROVEWAY_PROPERTY_SEEDS=40)

droveway_test(crowd_scenes_test SOURCES scenes.cpp scenes_test.cpp LIBRARIES crowd_trial droveway_cuda fmt::fmt)
droveway_test(crowd_cases_test
  SOURCES arriving_test.cpp breaking_test.cpp fighting_test.cpp getting_past_test.cpp marching_test.cpp
          pedestrians_test.cpp settling_test.cpp turning_test.cpp
  LIBRARIES crowd_trial droveway_cuda fmt::fmt)
droveway_test(crowd_test
  SOURCES avoidance_test.cpp obstacles_test.cpp orders_test.cpp outcomes_test.cpp quality_meter_test.cpp
  LIBRARIES crowd_trial droveway_cuda)
