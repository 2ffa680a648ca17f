# droveway_proto holds the messages, and droveway_grpc the service's stubs. A C++ client needs only these.

set(generated ${CMAKE_CURRENT_BINARY_DIR}/droveway/v1)
foreach(name map world commands queries view frame answers limits service scene journal)
  list(APPEND protos ${CMAKE_CURRENT_SOURCE_DIR}/droveway/v1/${name}.proto)
  list(APPEND message_files ${generated}/${name}.pb.cc ${generated}/${name}.pb.h)
endforeach()
set(stub_files ${generated}/service.grpc.pb.cc ${generated}/service.grpc.pb.h)

add_custom_command(
  OUTPUT ${message_files}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=. ${protos}
  DEPENDS ${protos}
  VERBATIM)
add_custom_command(
  OUTPUT ${stub_files}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
          ${CMAKE_CURRENT_SOURCE_DIR}/droveway/v1/service.proto
  DEPENDS ${protos}
  VERBATIM)

add_library(droveway_proto STATIC ${message_files})
target_include_directories(droveway_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(droveway_proto PUBLIC protobuf::libprotobuf)

add_library(droveway_grpc STATIC ${stub_files})
target_link_libraries(droveway_grpc PUBLIC droveway_proto gRPC::grpc++)
