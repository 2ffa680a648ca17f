find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

add_library(droveway_levels STATIC
  assign_floors.cpp barriers.cpp clutter.cpp document.cpp explain_islands.cpp extent.cpp gltf.cpp gltf_data.cpp
  grow_back.cpp image.cpp ldtk.cpp ldtk_project.cpp level.cpp lines.cpp map_painter.cpp mesh.cpp moving_ai.cpp
  name_filter.cpp obj.cpp png.cpp rasterise.cpp text_file.cpp tile_walls.cpp tiled.cpp tiled_data.cpp tiled_grid.cpp
  tiled_map.cpp tiled_shapes.cpp tiled_traits.cpp voxels.cpp)
target_link_libraries(droveway_levels
  PUBLIC droveway_options
  PRIVATE droveway_shapes fmt::fmt nlohmann_json::nlohmann_json PNG::PNG pugixml::pugixml recast::Recast
          TinyGLTF::TinyGLTF ZLIB::ZLIB zstd::libzstd_shared)
