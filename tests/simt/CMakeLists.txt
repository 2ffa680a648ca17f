find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(Threads REQUIRED)

# Linking this makes CUDA sources run on the host. Give each .cu file to droveway_emulate too.
add_library(droveway_simt STATIC executor.cpp fiber.cpp runtime.cpp)
target_include_directories(droveway_simt PUBLIC platform)
target_link_libraries(droveway_simt PUBLIC droveway_options PRIVATE Boost::context Threads::Threads)
if(DROVEWAY_SANITIZE MATCHES address)
  target_compile_definitions(droveway_simt PUBLIC DROVEWAY_SIMT_ASAN)
elseif(DROVEWAY_SANITIZE MATCHES thread)
  target_compile_definitions(droveway_simt PUBLIC DROVEWAY_SIMT_TSAN)
  set_source_files_properties(executor.cpp fiber.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

# droveway_emulate(FILE.cu ...) makes the calling directory's targets compile those files as C++.
function(droveway_emulate)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
endfunction()

droveway_test(simt_test SOURCES executor_test.cpp runtime_test.cpp sanitizer_test.cpp LIBRARIES droveway_simt)

# The real CUDA back end, built for the executor. Link it in place of droveway_cuda.
droveway_emulate(${DROVEWAY_CUDA_SOURCES})
add_library(droveway_cuda_emulated OBJECT ${PROJECT_SOURCE_DIR}/kernels/backend_choice.cpp ${DROVEWAY_CUDA_SOURCES})
target_link_libraries(droveway_cuda_emulated PUBLIC droveway_kernels droveway_simt)
