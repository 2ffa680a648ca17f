# droveway_messages(NAME [ROOT FOLDER] FILE...) makes a library of the messages of those files, named without ".proto".
# The folder is proto/ by default.
function(droveway_messages name)
  cmake_parse_arguments(ARG "" ROOT "" ${ARGN})
  set(root ${PROJECT_SOURCE_DIR}/proto)
  if(ARG_ROOT)
    set(root ${ARG_ROOT})
  endif()
  set(generated ${PROJECT_BINARY_DIR}/proto)
  foreach(file ${ARG_UNPARSED_ARGUMENTS})
    list(APPEND protos ${root}/${file}.proto)
    list(APPEND sources ${generated}/${file}.pb.cc ${generated}/${file}.pb.h)
  endforeach()
  file(MAKE_DIRECTORY ${generated})
  add_custom_command(
    OUTPUT ${sources}
    COMMAND protobuf::protoc -I ${root} --cpp_out=${generated} ${protos}
    DEPENDS ${protos}
    VERBATIM)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PUBLIC ${generated})
  target_link_libraries(${name} PUBLIC protobuf::libprotobuf)
endfunction()
