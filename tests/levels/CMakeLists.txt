find_package(PNG REQUIRED)

droveway_test(levels_test
  SOURCES gltf_test.cpp image_test.cpp ldtk_test.cpp level_test.cpp mesh_test.cpp moving_ai_test.cpp obj_test.cpp
          tiled_classes_test.cpp tiled_grids_test.cpp tiled_test.cpp voxels_test.cpp
  LIBRARIES droveway_levels droveway_shapes PNG::PNG)
# The work is in the library, and optimising the tests would double the time to compile them.
target_compile_options(levels_test PRIVATE -O0)
