// Groups cross a map to goals of their own, while named agents run one errand after another.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "host/shape_math.h"
#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

constexpr int kGroups = 16;
constexpr int kAgentsPerNamed = 50;
constexpr int kFewestNamed = 4;

// Square blocks, with about 4 square metres of street for each agent.
BlockedCells street_plan(int agents) {
  constexpr int kStreet = 8;
  constexpr int kPitch = 32;
  const int side = static_cast<int>(std::ceil(3 * std::sqrt(agents) / kPitch)) * kPitch + kStreet;
  BlockedCells plan{side, side};
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      plan.blocked.push_back(row % kPitch >= kStreet && column % kPitch >= kStreet ? 1 : 0);
    }
  }
  return plan;
}

// The open cells of the largest connected part, in ascending order. Every goal on it can be reached from every start.
std::vector<int> main_streets(const BlockedCells& map) {
  std::vector<std::uint8_t> seen = map.blocked;
  const int cells = map.columns * map.rows;
  std::vector<int> largest;
  std::vector<int> part;
  const auto visit = [&](int cell) {
    if (cell < 0 || cell >= cells || seen[cell] != 0) return;
    seen[cell] = 1;
    part.push_back(cell);
  };
  for (int first = 0; first < cells; ++first) {
    part.clear();
    visit(first);
    for (std::size_t done = 0; done < part.size();) {
      const int cell = part[done++];
      if (cell % map.columns > 0) visit(cell - 1);
      if (cell % map.columns < map.columns - 1) visit(cell + 1);
      visit(cell - map.columns);
      visit(cell + map.columns);
    }
    if (part.size() > largest.size()) largest.swap(part);
  }
  std::ranges::sort(largest);
  return largest;
}

// Chooses places on the streets, and is the script that gives a named agent its next errand.
class Streets {
 public:
  Streets(const BlockedCells& map, std::uint32_t seed, AgentId named)
      : cells_(main_streets(map)), columns_(map.columns), named_(named), random_(seed) {}

  // Each in a cell of its own. Throws InputError if there are too few.
  std::vector<Vec2> starts(std::size_t count) {
    if (count > cells_.size()) {
      throw InputError(Refusal::kNoRoom, fmt::format("the map has room for {} agents, not {}", cells_.size(), count));
    }
    std::vector<int> cells = cells_;
    std::vector<Vec2> places;
    for (std::size_t taken = 0; taken < count; ++taken) {
      std::swap(cells[taken], cells[taken + random_() % (cells.size() - taken)]);
      places.push_back(centre_of(cells[taken]) + point_in(widened(Box{}, 0.5F - kRadius), random_));
    }
    return places;
  }

  Vec2 anywhere() { return centre_of(cells_[random_() % cells_.size()]); }

  // From a few metres to a few hundred, so that some errands end within a short run.
  Move errand(AgentId agent, Vec2 from) {
    constexpr int kTries = 32;
    const Box near = widened(Box{from, from}, static_cast<float>(4U << (random_() % 7)));
    Move move{std::vector{agent}, anywhere(), false, Planner::kAStar};
    for (int tries = 0; tries < kTries; ++tries) {
      const Vec2 point = point_in(near, random_);
      if (point.x < 0 || point.y < 0 || point.x >= static_cast<float>(columns_)) continue;
      const int cell = static_cast<int>(point.y) * columns_ + static_cast<int>(point.x);
      if (!std::ranges::binary_search(cells_, cell)) continue;
      move.goal = centre_of(cell);
      break;
    }
    return move;
  }

  std::vector<Command> operator()(const StepResult& last) {
    std::vector<Command> commands;
    for (const Event& event : last.events) {
      const bool has_ended = event.kind == EventKind::kArrived || event.kind == EventKind::kNearestPlace;
      if (has_ended && event.agent < named_) commands.emplace_back(errand(event.agent, event.position));
    }
    return commands;
  }

 private:
  [[nodiscard]] Vec2 centre_of(int cell) const {
    const int row = cell / columns_;
    return {static_cast<float>(cell % columns_) + 0.5F, static_cast<float>(row) + 0.5F};
  }

  std::vector<int> cells_;
  int columns_;
  AgentId named_;  // they have the ids below this
  std::mt19937 random_;
};

}  // namespace

int room_in_city(const BlockedCells& map) { return static_cast<int>(main_streets(map).size()); }

Workload city(const Recipe& recipe) {
  Map map{.cell_size = 1, .cells = recipe.city_map.blocked.empty() ? street_plan(recipe.agents) : recipe.city_map};
  map.bounds.max = {static_cast<float>(map.cells.columns), static_cast<float>(map.cells.rows)};
  const int named = std::max(kFewestNamed, recipe.agents / kAgentsPerNamed);
  Streets streets(map.cells, recipe.seed, named);
  const std::vector<Vec2> starts = streets.starts(recipe.agents);

  Workload workload{settings_for(recipe, map)};
  // Every group's field covers the map, so the default budget would take minutes to set a large city moving.
  const auto tiles = static_cast<std::uint32_t>(map.cells.blocked.size() / kTileCells);
  Budgets& budgets = workload.settings.budgets;
  budgets.field_tiles = std::max(budgets.field_tiles, tiles / 8);

  auto next = starts.begin() + named;
  workload.opening.emplace_back(Spawn{0, "named", kRadius, kSpeed, {starts.begin(), next}});
  for (int agent = 0; agent < named; ++agent) workload.opening.emplace_back(streets.errand(agent, starts[agent]));
  for (int group = 0; group < kGroups; ++group) {
    const std::string name = "group " + std::to_string(group);
    const auto end = next + share_of(recipe.agents - named, group, kGroups);
    workload.opening.emplace_back(
        Spawn{static_cast<AgentId>(next - starts.begin()), name, kRadius, kSpeed, {next, end}});
    workload.opening.emplace_back(Move{name, streets.anywhere(), false, Planner::kFlowField});
    next = end;
  }
  workload.script = std::move(streets);
  return workload;
}

}  // namespace droveway::stress
