droveway_test(routes_test
  SOURCES areas_test.cpp budgets_test.cpp links_test.cpp living_map_test.cpp queries_test.cpp random_play_test.cpp
          agent_queries_test.cpp survey_test.cpp untidy_test.cpp
  LIBRARIES droveway_levels droveway_host droveway_cuda_emulated)

# It replaces operator new, which the sanitizers need for themselves.
if(NOT DROVEWAY_SANITIZE)
  droveway_test(allocation_test SOURCES allocation_test.cpp LIBRARIES droveway_host droveway_cuda)
endif()
