# Compilers, and the two flag sets that every target of ours takes.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(DROVEWAY_CCACHE ccache)
if(DROVEWAY_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${DROVEWAY_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${DROVEWAY_CCACHE})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)

if(DROVEWAY_SANITIZE)
  add_compile_options(-fsanitize=${DROVEWAY_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${DROVEWAY_SANITIZE})
  # The plain build owns the warnings. Here they are false, or about the standard library, and come by the megabyte.
  add_compile_options(-w)
endif()
if(DROVEWAY_SANITIZE MATCHES undefined)
  # x86 and GPUs give different answers for a float that does not fit an int.
  add_compile_options(-fsanitize=float-cast-overflow)
  # These are slow to compile, and ASan reports most of what they would.
  add_compile_options(-fno-sanitize=null,object-size,vptr)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

# Equal bits on every back end need each float operation rounded on its own.
add_library(droveway_exact_floats INTERFACE)
target_compile_options(droveway_exact_floats INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off -fno-math-errno>
  $<$<COMPILE_LANGUAGE:CUDA>:-fmad=false -prec-div=true -prec-sqrt=true -ftz=false -Xcompiler=-ffp-contract=off>)

add_library(droveway_options INTERFACE)
target_include_directories(droveway_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(droveway_options INTERFACE droveway_exact_floats)
target_compile_options(droveway_options INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wshadow -Wno-missing-field-initializers>
  $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>)
if(DROVEWAY_WERROR)
  target_compile_options(droveway_options INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror>
    $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
