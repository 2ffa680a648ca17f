droveway_test(floors_test
  SOURCES dungeon_test.cpp fighting_test.cpp placing_test.cpp walking_test.cpp
  LIBRARIES droveway_host droveway_levels droveway_quality droveway_cuda_emulated)
