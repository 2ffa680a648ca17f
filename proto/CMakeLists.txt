# droveway_proto holds the messages, and droveway_grpc the service's stubs. A C++ client needs only these.

set(files map world commands queries view frame answers limits service scene journal)
list(TRANSFORM files PREPEND droveway/v1/)
droveway_messages(droveway_proto ${files})

set(service ${CMAKE_CURRENT_SOURCE_DIR}/droveway/v1/service.proto)
set(stub_files droveway/v1/service.grpc.pb.cc droveway/v1/service.grpc.pb.h)
add_custom_command(
  OUTPUT ${stub_files}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${service}
  DEPENDS ${service}
  VERBATIM)
add_library(droveway_grpc STATIC ${stub_files})
target_link_libraries(droveway_grpc PUBLIC droveway_proto gRPC::grpc++)
