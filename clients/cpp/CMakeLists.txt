find_package(fmt REQUIRED)
find_package(gRPC CONFIG REQUIRED)

# libdroveway holds the engine, and exports only the C API.
foreach(part kernels cuda shapes host levels stress save_proto proto wire)
  set_target_properties(droveway_${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(droveway_${part} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
endforeach()

add_library(droveway_client SHARED
  src/axes.cpp src/calls.cpp src/commands.cpp src/connection.cpp src/descs.cpp src/failure.cpp src/frames.cpp
  src/local_session.cpp src/local_watchers.cpp src/messages.cpp src/questions.cpp src/remote_session.cpp
  src/remote_watcher.cpp src/worlds.cpp)
add_library(droveway::droveway ALIAS droveway_client)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/src/exports.map)
set_target_properties(droveway_client PROPERTIES
  OUTPUT_NAME droveway EXPORT_NAME droveway VERSION 1.0.0 SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${exports}
  BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)
target_include_directories(droveway_client PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(droveway_client PRIVATE droveway_wire droveway_levels droveway_cuda fmt::fmt ${CMAKE_DL_LIBS})
# Protobuf keeps pointers into the library, and oneTBB threads, so a plug-in's dlclose must not unload it.
target_link_options(droveway_client PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:-z,nodelete)

# libdroveway loads this at its first call to a server, so that a world in the game's process needs no gRPC.
add_library(droveway_client_grpc SHARED grpc/transport.cpp)
set_target_properties(droveway_client_grpc PROPERTIES
  OUTPUT_NAME droveway-grpc VERSION 1.0.0 SOVERSION 1 CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(droveway_client_grpc PRIVATE droveway_options gRPC::grpc++)
target_link_options(droveway_client_grpc PRIVATE LINKER:--no-undefined)
add_dependencies(droveway_client droveway_client_grpc)

add_subdirectory(examples EXCLUDE_FROM_ALL)
