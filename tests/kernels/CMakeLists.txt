find_package(nlohmann_json CONFIG REQUIRED)

droveway_test(kernels_test
  SOURCES backends_test.cpp fields_test.cpp frames_test.cpp orca_cases_test.cpp stages_test.cpp traffic_test.cpp
  LIBRARIES droveway_host droveway_cuda_emulated nlohmann_json::nlohmann_json)
