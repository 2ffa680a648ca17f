add_executable(droveway-probe detour_crowd.cpp judge.cpp main.cpp memory.cpp over_grpc.cpp two_streams.cpp)
target_link_libraries(droveway-probe
  PRIVATE droveway_stress droveway_quality droveway_grpc droveway_wire droveway_cuda fmt::fmt
          recast::DetourCrowd recast::Detour)
