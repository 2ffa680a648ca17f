droveway_test(floors_test
  SOURCES baked_mesh_test.cpp dungeon_test.cpp fighting_test.cpp placing_test.cpp walking_test.cpp
  LIBRARIES droveway_host droveway_levels droveway_quality droveway_cuda_emulated)
