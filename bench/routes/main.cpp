// Times route planning beside plain A* and Detour. docs/performance.md says what each part measures.

#include <fmt/core.h>

#include <span>
#include <string_view>

#include "bench/routes/parts.h"

int main(int argc, char** argv) try {
  using namespace droveway::bench;
  const std::span<char*> arguments(argv + 1, argc - 1);
  const std::string_view part = arguments.empty() ? "" : arguments[0];
  void (*const on_map)(const Level&) = part == "queries"      ? time_queries
                                       : part == "building"   ? time_building
                                       : part == "mass-order" ? time_mass_order
                                       : part == "island"     ? time_sealed_island
                                                              : nullptr;
  if (part == "forest" && arguments.size() == 1) {
    time_forest();
  } else if (part == "untidy" && arguments.size() == 1) {
    time_untidy_input();
  } else if (on_map != nullptr && arguments.size() > 1) {
    for (const char* file : arguments.subspan(1)) on_map(Level(file));
  } else {
    fmt::print(
        stderr,
        "usage: droveway-routes queries|building|mass-order|island MAP...\n       droveway-routes forest|untidy\n"
        "A MAP is a Moving AI .map, with its .map.scen beside it.\n");
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
