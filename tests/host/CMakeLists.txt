droveway_test(host_test
  SOURCES each_test.cpp ground_test.cpp orders_test.cpp refusals_test.cpp stress_test.cpp world_test.cpp
  LIBRARIES droveway_host droveway_cuda_emulated)
