#pragma once

#include <filesystem>

#include "host/world/world.h"
#include "service/cli/output_file.h"

namespace droveway {

// A CSV file with a row per agent per tick. Floats have the fewest digits that read back to the same bits.
class Trajectory {
 public:
  Trajectory(const std::filesystem::path& file, bool with_z);

  void add_tick(const World& world);
  void close() { file_.close(); }

 private:
  OutputFile file_;
  bool with_z_;
  AgentColumns agents_;
};

}  // namespace droveway
