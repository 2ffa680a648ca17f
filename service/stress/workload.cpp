#include "service/stress/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "service/stress/generators.h"

namespace droveway::stress {
namespace {

struct Generator {
  std::string_view name;
  Workload (*make)(const Recipe&);
};

constexpr std::array<Generator, 12> kGenerators = {{{"two-streams", two_streams},
                                                    {"siege", siege},
                                                    {"city", city},
                                                    {"horde", horde},
                                                    {"battle", battle},
                                                    {"plaza", plaza},
                                                    {"plaza-units", plaza_of_units},
                                                    {"churn", churn},
                                                    {"giants", giants},
                                                    {"sparse", sparse},
                                                    {"pile", pile},
                                                    {"asleep", asleep}}};

}  // namespace

std::vector<std::string> workload_names() {
  std::vector<std::string> names(kGenerators.size());
  std::ranges::transform(kGenerators, names.begin(), &Generator::name);
  return names;
}

int most_agents(const Recipe& recipe) {
  return recipe.city_map.blocked.empty() ? kMostAgents : std::min(kMostAgents, room_in_city(recipe.city_map));
}

Workload make_workload(const Recipe& recipe) {
  const auto* const generator = std::ranges::find(kGenerators, recipe.name, &Generator::name);
  if (generator == kGenerators.end()) {
    throw InputError(Refusal::kUnknownId, fmt::format("there is no workload {:?}; choose from {}", recipe.name,
                                                      fmt::join(workload_names(), ", ")));
  }
  if (recipe.agents < kFewestAgents || recipe.agents > kMostAgents) {
    throw InputError(Refusal::kInvalidValue, fmt::format("a workload takes from {} to {} agents, not {}", kFewestAgents,
                                                         kMostAgents, recipe.agents));
  }
  return generator->make(recipe);
}

std::string_view name_of(Avoidance avoidance) { return avoidance == Avoidance::kCrowd ? "crowd" : "plain-orca"; }

void require_accepted(const StepResult& step) {
  for (const CommandResult& result : step.results) {
    if (result.refusal != Refusal::kNone) {
      throw std::runtime_error(fmt::format("a command for tick {} was refused: {}", step.tick - 1, result.message));
    }
  }
}

}  // namespace droveway::stress
