find_package(TBB CONFIG REQUIRED)

add_library(droveway_kernels STATIC
  block_cache.cpp check_in.cpp gpus.cpp host_memory.cpp mirror.cpp picture.cpp workers.cpp
  cpu/bodies.cpp cpu/bulk_copier.cpp cpu/cpu_backend.cpp cpu/field_solver.cpp cpu/flight_loops.cpp cpu/host_picture.cpp
  cpu/pricing.cpp cpu/slot_order.cpp cpu/target_loops.cpp
  cpu/stages_avx2.cpp cpu/stages_avx512.cpp cpu/stages_portable.cpp cpu/stages_scalar.cpp)
target_link_libraries(droveway_kernels PUBLIC droveway_options PRIVATE TBB::tbb)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(cpu/stages_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(cpu/stages_avx512.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512dq;-mavx512bw;-mavx512vl")
endif()
if(DROVEWAY_SANITIZE MATCHES "undefined")
  # UBSan takes minutes over the widest lanes. It checks the same stages in the scalar and portable builds.
  set_property(SOURCE cpu/stages_avx2.cpp cpu/stages_avx512.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=undefined)
endif()
if(DROVEWAY_SANITIZE MATCHES "thread")
  # Half of oneTBB is inlined here and half is in its library. Instrumenting one half reports races that are not there.
  set_source_files_properties(workers.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

# A program links make_backend from exactly one library: droveway_cuda, or the emulated build of it in tests/.
set(cuda_sources camera.cu conduct_kernels.cu corner_kernels.cu cuda_backend.cu darkroom.cu device.cu fetcher.cu
  flight_kernels.cu pricing.cu primitives.cu target_kernels.cu tick_graph.cu tick_kernels.cu uploads.cu wavefront.cu)
list(TRANSFORM cuda_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/cuda/)
set(DROVEWAY_CUDA_SOURCES ${cuda_sources} PARENT_SCOPE)
add_library(droveway_cuda OBJECT backend_choice.cpp)
target_link_libraries(droveway_cuda PUBLIC droveway_kernels)
if(DROVEWAY_HAS_CUDA)
  target_sources(droveway_cuda PRIVATE ${cuda_sources})
  target_include_directories(droveway_cuda PRIVATE cuda/platform)
else()
  target_sources(droveway_cuda PRIVATE cuda/not_built.cpp)
endif()
