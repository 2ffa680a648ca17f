droveway_test(air_test
  SOURCES arriving_test.cpp fighting_test.cpp flying_test.cpp octree_test.cpp orders_test.cpp
  LIBRARIES droveway_quality droveway_cuda_emulated)
