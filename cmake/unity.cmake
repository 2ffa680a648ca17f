# Most of a source's compile time goes on its headers. So the sources that a target has in one folder are compiled as
# one, and a name that is private to a source must be unique within that folder.

function(droveway_unite_folder folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(sources ${target} SOURCES)
    get_target_property(home ${target} SOURCE_DIR)
    foreach(source ${sources})
      get_source_file_property(is_generated ${source} DIRECTORY ${home} GENERATED)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${home})
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
      # The kernels' sources each have flags of their own, and their objects are checked one by one.
      if(name MATCHES "^(host|service|clients|bench|tests)/.*\\.cpp$" AND NOT name MATCHES "^tests/checks/" AND NOT is_generated)
        cmake_path(GET name PARENT_PATH group)
        string(MAKE_C_IDENTIFIER ${group} group)
        set_source_files_properties(${source} DIRECTORY ${home} PROPERTIES UNITY_GROUP ${group})
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
      endif()
    endforeach()
  endforeach()
  get_property(children DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(child ${children})
    droveway_unite_folder(${child})
  endforeach()
endfunction()

droveway_unite_folder(${PROJECT_SOURCE_DIR})
