#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "host/world/world.h"
#include "service/cli/commands.h"
#include "service/cli/output_file.h"
#include "service/viewer/density.h"
#include "service/viewer/palette.h"

namespace droveway {

// The PNG file of a run.
class PictureFile {
 public:
  // `settings` must outlive this.
  PictureFile(const std::filesystem::path& file, PictureKind kind, const WorldSettings& settings)
      : file_(file), kind_(kind), settings_(settings), density_(settings.map) {}

  void add_tick(std::span<const Command> commands, const World& world);
  // Draws and writes the picture, and returns its caption.
  std::string finish(const World& world);

 private:
  OutputFile file_;
  PictureKind kind_;
  const WorldSettings& settings_;
  Groups groups_;
  Density density_;
  AgentColumns agents_;
};

}  // namespace droveway
