#include "service/demo/level.h"

#include <algorithm>

namespace droveway::demo {
namespace {

struct Rectangle {
  float west, south, east, north;
};

constexpr Rectangle kYard{.west = 0, .south = 0, .east = 72, .north = 28};
constexpr Rectangle kStart{.west = 2, .south = 2, .east = 22, .north = 20};
constexpr Rectangle kGoal{.west = 62, .south = 4, .east = 68, .north = 16};
constexpr Rectangle kDoor{.west = 36, .south = 8, .east = 37, .north = 12};
constexpr std::array<Rectangle, 3> kWalls = {{{.west = 36, .south = 0, .east = 37, .north = 8},
                                              {.west = 36, .south = 12, .east = 37, .north = 20},
                                              {.west = 36, .south = 24, .east = 37, .north = 28}}};
constexpr std::uint64_t kDoorId = 100;
constexpr std::uint64_t kFirstCrowdId = 1000;

void set(v1::Vec3& point, float x, float y) {
  point.set_x(x);
  point.set_y(y);
}

void set(v1::Box& box, const Rectangle& area) {
  set(*box.mutable_min(), area.west, area.south);
  set(*box.mutable_max(), area.east, area.north);
}

v1::Command add_obstacle(std::uint64_t id, const Rectangle& area) {
  v1::Command command;
  command.mutable_add_obstacle()->set_id(id);
  set(*command.mutable_add_obstacle()->mutable_shape()->mutable_box(), area);
  return command;
}

v1::Command spawn_named() {
  v1::Command command;
  v1::Spawn& spawn = *command.mutable_spawn();
  spawn.set_first_id(0);
  spawn.set_group("named");
  spawn.set_radius(0.6F);
  spawn.set_max_speed(3.5F);
  set(*spawn.add_positions(), 26, 10);
  set(*spawn.add_positions(), 3, 3);
  set(*spawn.add_positions(), 2, 25);
  return command;
}

v1::Command spawn_crowd() {
  v1::Command command;
  v1::Spawn& spawn = *command.mutable_spawn();
  spawn.set_first_id(kFirstCrowdId);
  spawn.set_group("crowd");
  spawn.set_radius(0.4F);
  spawn.set_max_speed(3);
  spawn.mutable_scatter()->set_count(kCrowdSize);
  set(*spawn.mutable_scatter()->mutable_area()->mutable_box(), kStart);
  return command;
}

v1::Command move_to_goal(const std::string& group, v1::Planner planner) {
  v1::Command command;
  v1::Move& move = *command.mutable_move();
  move.mutable_agents()->set_group(group);
  set(*move.mutable_goal()->mutable_box(), kGoal);
  move.set_remove_on_arrival(true);
  move.set_planner(planner);
  return command;
}

}  // namespace

v1::World level() {
  v1::World world;
  world.set_tick_rate(kTickRate);
  set(*world.mutable_map()->mutable_bounds(), kYard);
  return world;
}

std::vector<v1::Command> opening_commands() {
  return {add_obstacle(1, kWalls[0]),
          add_obstacle(2, kWalls[1]),
          add_obstacle(3, kWalls[2]),
          spawn_named(),
          spawn_crowd(),
          move_to_goal("named", v1::PLANNER_A_STAR),       // a route each
          move_to_goal("crowd", v1::PLANNER_FLOW_FIELD)};  // one field for all
}

v1::Command shut_door() { return add_obstacle(kDoorId, kDoor); }

std::string picture(const v1::AgentColumns& agents, bool door_is_shut) {
  // A character covers 1 m by 2 m, and north is up.
  constexpr int kColumns = static_cast<int>(kYard.east);
  constexpr int kRows = static_cast<int>(kYard.north) / 2;
  std::vector<std::string> rows(kRows, std::string(kColumns, ' '));
  const auto mark = [&rows](int x, int y, char letter) {
    rows[kRows - 1 - std::clamp(y / 2, 0, kRows - 1)][std::clamp(x, 0, kColumns - 1)] = letter;
  };
  const auto fill = [&mark](const Rectangle& area, char letter) {
    for (int y = static_cast<int>(area.south); y < static_cast<int>(area.north); ++y) {
      for (int x = static_cast<int>(area.west); x < static_cast<int>(area.east); ++x) mark(x, y, letter);
    }
  };

  fill(kGoal, '.');
  for (const Rectangle& wall : kWalls) fill(wall, '#');
  if (door_is_shut) fill(kDoor, 'X');
  for (int i = agents.id_size() - 1; i >= 0; --i) {  // the named have the lowest ids, and go on top
    const char letter = agents.id(i) < kNames.size() ? kNames.at(agents.id(i)).front() : 'o';
    mark(static_cast<int>(agents.x(i)), static_cast<int>(agents.y(i)), letter);
  }

  const std::string edge = "+" + std::string(kColumns, '-') + "+\n";
  std::string text = edge;
  for (const std::string& row : rows) text += "|" + row + "|\n";
  return text + edge;
}

}  // namespace droveway::demo
