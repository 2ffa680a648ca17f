#pragma once

#include <CLI/App.hpp>
#include <map>
#include <string>

#include "host/levels/level.h"

// In a header, because CLI11 is slow to compile and only main.cpp includes this.
namespace droveway {

template <class Choice>
CLI::Option* add_choice(CLI::App& command, const std::string& name, std::optional<Choice>& choice,
                        const std::map<std::string, Choice>& choices, const std::string& description) {
  std::string names;
  for (const auto& [word, value] : choices) names += (names.empty() ? "" : "|") + word;
  const auto set = [&choice, choices, name, names](const std::string& word) {
    const auto found = choices.find(CLI::detail::to_lower(word));
    if (found == choices.end()) throw CLI::ValidationError(name, "give " + names + ", not " + word);
    choice = found->second;
  };
  return command.add_option_function<std::string>(name, set, description)->type_name(names);
}

// The options of every subcommand that reads a level.
inline void add_level_options(CLI::App& command, LevelOptions& options) {
  std::string group = "Any level";
  const auto number = [&](const std::string& name, std::optional<float>& value, const std::string& description) {
    const auto set = [&value](float given) { value = given; };
    command.add_option_function<float>(name, set, description)->type_name("N")->group(group);
  };
  const auto text = [&](const std::string& name, auto& value, const std::string& type, const std::string& description) {
    const auto set = [&value](const std::string& given) { value = given; };
    command.add_option_function<std::string>(name, set, description)->type_name(type)->group(group);
  };
  const auto names = [&](const std::string& name, std::vector<std::string>& list, const std::string& description) {
    command.add_option(name, list, description)->allow_extra_args(false)->type_name("NAME")->group(group);
  };
  number("--scale", options.scale, "Metres in a mesh's unit, a tile or a pixel");
  number("--cell-size", options.cell_size, "The side of a planning cell, in metres");
  names("--only", options.only, "A part of a mesh, or an LDtk level, to take; may be repeated, and may hold *");
  names("--ignore", options.ignore, "One of those, or a layer, to leave out; may be repeated");

  group = "Meshes";
  add_choice(command, "--axes", options.axes,
             {{"y-up", Axes::kYUp},
              {"z-up", Axes::kZUp},
              {"godot", Axes::kGodot},
              {"unity", Axes::kUnity},
              {"unity-export", Axes::kUnityExport},
              {"unreal", Axes::kUnreal}},
             "Whose coordinates the file holds; y-up, the default, suits most exporters")
      ->group(group);
  add_choice(command, "--winding", options.winding,
             {{"counterclockwise", Winding::kCounterclockwise}, {"clockwise", Winding::kClockwise}},
             "Of a face's front, if not the usual one for the axes")
      ->group(group);
  number("--max-slope,--max-slope-degrees", options.max_slope_degrees, "The steepest ground, of a heightmap too [45]");
  number("--step-height", options.step_height, "The highest step, in metres [0.5]");
  number("--head-room", options.head_room, "Ground with fewer metres over it is left out [2]");
  number("--min-island-area", options.min_island_area, "Islands of fewer square metres are left out [1]");
  number("--baked-radius", options.baked_radius, "It is a navigation mesh, baked for agents of this radius");

  group = "Tiled maps and LDtk projects";
  names("--walls", options.walls, "A layer, a class or a value that is all walls; may be repeated");
  text("--wall-property", options.wall_property, "NAME", "The property that marks a wall [collides]");
  text("--cost-property", options.cost_property, "NAME", "The property that gives a cost [cost]");
  command.add_flag("--no-walls", options.no_walls, "Nothing blocks")->group(group);

  group = "Images";
  add_choice(command, "--image", options.image,
             {{"mask", ImageKind::kMask}, {"costs", ImageKind::kCosts}, {"heights", ImageKind::kHeights}},
             "What its greys mean")
      ->group(group);
  number("--height", options.height, "Metres from black up to white, in a heightmap");
  text("--mask-file", options.mask_file, "FILE.png", "A walk mask to lay over it");
  text("--cost-file", options.cost_file, "FILE.png", "A cost map to lay over it");
}

}  // namespace droveway
