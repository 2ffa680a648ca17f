find_package(nlohmann_json CONFIG REQUIRED)

droveway_test(kernels_test
  SOURCES backends_test.cpp fields_test.cpp orca_cases_test.cpp stages_test.cpp
  LIBRARIES droveway_host droveway_cuda_emulated nlohmann_json::nlohmann_json)

if(DROVEWAY_SANITIZE MATCHES undefined)
  # Thrust picks its system through a reference that it binds to null and never reads.
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/kernels/cuda/thrust_ops.cu TARGET_DIRECTORY droveway_cuda_emulated
               APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=null,object-size)
endif()
