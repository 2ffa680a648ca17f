#pragma once

#include "tests/levels/level_checks.h"

namespace droveway {

// Tile 1 is grass, 2 a wall, 3 mud, and 4 has a post that fills x from 0 to 4 and y from 0 to 8 of its 16 pixels.
inline constexpr std::string_view kTiles = R"(
  <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
  <tile id="2"><properties><property name="cost" type="float" value="2.5"/></properties></tile>
  <tile id="3"><objectgroup><object id="1" x="0" y="0" width="4" height="8"/></objectgroup></tile>)";

inline constexpr std::string_view kJsonTiles = R"("tilewidth": 16, "tileheight": 16, "tiles": [
  {"id": 1, "properties": [{"name": "collides", "type": "bool", "value": true}]},
  {"id": 2, "properties": [{"name": "cost", "type": "float", "value": 2.5}]},
  {"id": 3, "objectgroup": {"objects": [{"x": 0, "y": 0, "width": 4, "height": 8}]}}])";

// 3 by 2 tiles. Its layers start on line 6.
inline std::string tmx(const std::string& layers, const std::string& more = "") {
  return R"(<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16" )" + more +
         ">\n<tileset firstgid=\"1\" tilewidth=\"16\" tileheight=\"16\">" + std::string(kTiles) + "</tileset>\n" +
         layers + "</map>";
}

inline std::string tmj(const std::string& layers, const std::string& more = "") {
  return R"({"width": 3, "height": 2, "tilewidth": 16, "tileheight": 16, )" + more +
         R"("tilesets": [{"firstgid": 1, )" + std::string(kJsonTiles) + "}],\n\"layers\": [" + layers + "]}";
}

inline std::string layer(const std::string& csv, const std::string& attributes = R"(name="Ground")") {
  return R"(<layer width="3" height="2" )" + attributes + R"(><data encoding="csv">)" + csv + "</data></layer>";
}

inline std::string objects(const std::string& list, const std::string& name = "Collisions") {
  return "<objectgroup name=\"" + name + "\">" + list + "</objectgroup>";
}

class TiledMap : public LevelTest {
 public:
  Map map_of(const std::string& text, const LevelOptions& options = {}) const {
    return read(text.starts_with('<') ? "a.tmx" : "a.json", text, options).map;
  }
};

}  // namespace droveway
