# Checks on the sources, and on what the compilers made of them. Each is also shown a planted fault, which it must refuse.

set(expect_failure ${CMAKE_CURRENT_SOURCE_DIR}/expect_failure.sh)

set(check ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.sh ${PROJECT_SOURCE_DIR}/docs/architecture.md)
add_test(NAME Layers.IncludesPointDown COMMAND ${check} ${PROJECT_SOURCE_DIR})
foreach(fault "upward.h: host/model may not include host/ground" "library.h: host/model may not include google"
              "host/stray/stray.h: it is in no layer")
  string(REGEX MATCH "[a-z]+" name ${fault})
  add_test(NAME Layers.CheckRefuses_${name}
           COMMAND ${expect_failure} ${fault} ${check} ${CMAKE_CURRENT_SOURCE_DIR}/planted_layers)
endforeach()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT DROVEWAY_SANITIZE)
  set(check ${CMAKE_CURRENT_SOURCE_DIR}/check_weak_symbols.sh ${CMAKE_NM})
  add_test(NAME Avx2Object.SharesNoFunction
           COMMAND ${check} $<FILTER:$<TARGET_OBJECTS:droveway_kernels>,INCLUDE,stages_avx2>)
  add_test(NAME Avx512Object.SharesNoFunction
           COMMAND ${check} $<FILTER:$<TARGET_OBJECTS:droveway_kernels>,INCLUDE,stages_avx512> 16)
  add_library(planted_weak_symbol OBJECT planted_weak_symbol.cpp)
  add_test(NAME Avx2Object.CheckRefusesAWeakFunction
           COMMAND ${expect_failure} "halved(float)" ${check} $<TARGET_OBJECTS:planted_weak_symbol>)
endif()

if(NOT DROVEWAY_HAS_CUDA)
  return()
endif()

# ptx_test(NAME SOURCES ... [FLAG -name=value] [REFUSED_FOR TEXT]) checks the PTX that droveway_cuda's flags give.
# FLAG replaces the flag of the same name.
function(ptx_test name)
  cmake_parse_arguments(ARG "" "FLAG;REFUSED_FOR" "SOURCES" ${ARGN})
  set(target ptx_${name})
  set(options $<TARGET_PROPERTY:droveway_cuda,COMPILE_OPTIONS>)
  if(ARG_FLAG MATCHES "^[^=]+=")
    set(options $<FILTER:${options},EXCLUDE,^${CMAKE_MATCH_0}> ${ARG_FLAG})
  endif()
  add_library(${target} OBJECT ${ARG_SOURCES})
  set_target_properties(${target} PROPERTIES CUDA_PTX_COMPILATION ON CUDA_ARCHITECTURES 90-virtual)
  target_compile_options(${target} PRIVATE ${options})
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:droveway_cuda,COMPILE_DEFINITIONS>)
  target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:droveway_cuda,INCLUDE_DIRECTORIES>)

  set(check ${CMAKE_CURRENT_SOURCE_DIR}/check_ptx.sh ${CMAKE_CUDA_COMPILER} $<TARGET_OBJECTS:${target}>)
  if(ARG_REFUSED_FOR)
    list(PREPEND check ${expect_failure} ${ARG_REFUSED_FOR})
  endif()
  add_test(NAME Ptx.${name} COMMAND ${check} COMMAND_EXPAND_LISTS)
endfunction()

file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/cuda/*.cu)
# CUB's kernels are not ours to tune, and they see only integers.
list(FILTER kernels EXCLUDE REGEX "/primitives\\.cu$")
ptx_test(KernelsAreExactAndStayInRegisters SOURCES ${kernels})

ptx_test(CheckAcceptsExactArithmetic SOURCES planted_arithmetic.cu)
ptx_test(CheckRefusesFusing SOURCES planted_arithmetic.cu FLAG -fmad=true REFUSED_FOR "fused multiply-add")
ptx_test(CheckRefusesApproximation SOURCES planted_arithmetic.cu FLAG -prec-div=false REFUSED_FOR "approximate")
ptx_test(CheckRefusesFlushing SOURCES planted_arithmetic.cu FLAG -ftz=true REFUSED_FOR "flushed to zero")
ptx_test(CheckRefusesLocalMemory SOURCES planted_local_memory.cu REFUSED_FOR ": local memory")
