// libFuzzer targets for all that reads bytes from outside. DROVEWAY_FUZZ names the one to run; see scripts/fuzz.sh.
// An InputError is the right answer to bad input. Anything else that is thrown is a finding.

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "droveway/v1/service.pb.h"
#include "host/levels/document.h"
#include "host/levels/gltf.h"
#include "host/levels/obj.h"
#include "host/model/checks.h"
#include "host/saves/envelope.h"
#include "service/store/stored_tick.h"
#include "service/wire/decode.h"
#include "service/wire/map_file.h"
#include "service/wire/parse_request.h"
#include "service/wire/scene.h"
#include "tests/support/files.h"

namespace droveway {
namespace {

constexpr BackendOptions kCpu{.kind = BackendKind::kCpu, .threads = 1};

std::string as_file(std::string_view bytes) {
  static const TempFolder folder;
  return folder.write("input", bytes);
}

void read_commands(std::string_view bytes) {
  constexpr std::uint64_t kMostSpawns = 500;  // more is valid, and only slow
  v1::StepRequest request;
  const TickCommands commands = parse_request(bytes, request);
  if (commands.spawns > kMostSpawns) return;
  World world({.map = {.bounds = {{0, 0}, {40, 20}}, .cell_size = 1}}, kCpu);
  world.step(
      std::vector<Command>{Spawn{0, "g", 0.4F, 3, {{2, 2}, {3, 2}, {30, 9}}}, AddObstacle{0, Box{{9, 0}, {10, 9}}}});
  for (int tick = 0; tick < 2; ++tick) world.step(commands.batch.commands());
  try {
    const World restored(world.save(), kCpu);
  } catch (const InputError& error) {
    throw std::logic_error(std::string("commands made a world that cannot be saved and restored: ") + error.what());
  }
  decode_view(request.view());
}

void read_scene(std::string_view bytes) {
  // A map_file could name a file that is not ours, and an escape could spell that key.
  for (const char* const word : {"map_f", "mapF", "\\"}) {
    if (bytes.find(word) != std::string_view::npos) return;
  }
  load_scene(as_file(bytes));
}

// A map that an importer makes must be one that a world takes.
void check_imported(const Map& map) {
  try {
    check_map("map", map);
  } catch (const InputError& error) {
    throw std::logic_error(std::string("an importer made a map that is refused: ") + error.what());
  }
}

// Sizes of each kind try each way of taking it.
void import_fuzzed_mesh(const Mesh& mesh, std::size_t size) {
  const auto admit = [](std::int64_t cells) {
    if (cells > 100'000) throw InputError(Refusal::kOverLimit, "valid, and only slow");
  };
  MeshOptions options{.explains_islands = size % 3 == 1};
  if (size % 3 == 2) options.baked_radius = 0.4F;
  check_imported(map_of_mesh(mesh, options, nullptr, admit));
}

void read_gltf(std::string_view bytes) {
  const auto no_files = [](const std::filesystem::path& /*file*/) -> std::string {
    throw InputError(Refusal::kInvalidValue, "it is not ours");
  };
  Notes notes;
  import_fuzzed_mesh(parse_gltf("input", bytes, no_files, {}, notes), bytes.size());
}

// Every importer, by what the bytes look like.
void read_map(std::string_view bytes) {
  // These keys could name files that are not ours, and an escape could spell them.
  const std::string plain = plain_key(bytes);
  const bool is_png = bytes.starts_with("\x89PNG");
  for (const char* const word : {"source", "template", "externalrelpath", "\\u"}) {
    if (!is_png && plain.find(word) != std::string::npos) return;
  }
  const std::string file = as_file(bytes);
  const LevelFormat format = format_of(file, bytes);
  LevelOptions options{.explains_islands = true};
  if (is_png) options.image = static_cast<ImageKind>(bytes.size() % 3);
  if (options.image == ImageKind::kHeights) options.height = 10;
  if (format == LevelFormat::kStored) {
    load_level(file);
  } else if (format == LevelFormat::kGltf) {
    read_gltf(bytes);
  } else if (format == LevelFormat::kObj) {
    import_fuzzed_mesh(parse_obj(file, bytes), bytes.size());
  } else {
    check_imported(read_level(file, options).map);
  }
}

void load_and_step(std::string_view snapshot) {
  World world(snapshot, kCpu, [](const WorldSettings& settings) {
    const Vec2 cells = (settings.map.bounds.max - settings.map.bounds.min) * (1 / settings.map.cell_size);
    if (std::max(cells.x, cells.y) > 200) throw InputError(Refusal::kOverLimit, "valid, and only slow");
  });
  for (int tick = 0; tick < 3; ++tick) world.step();
}

// The input is a save, which is sealed here so that the checksum does not hide what is behind it. It is loaded without
// its resume part, and then with it.
void read_save(std::string_view bytes) {
  load_and_step(seal_snapshot(bytes, kSimulationVersion + 1));
  load_and_step(seal_snapshot(bytes, kSimulationVersion));
}

void read_format_1(std::string_view bytes) { load_and_step(seal_snapshot(bytes, 1, 1)); }

void read_journal(std::string_view bytes) {
  std::istringstream listed{std::string(bytes)};
  read_world_id(listed);
  std::istringstream in{std::string(bytes)};
  JournalReader reader(in);
  while (const auto entry = reader.next()) {
    if (entry->has_checkpoint()) unseal_snapshot(entry->checkpoint().snapshot());
    const StoredTick stored(entry->tick(), reader.versions());
  }
}

}  // namespace
}  // namespace droveway

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace droveway;
  static const char* const name = std::getenv("DROVEWAY_FUZZ");
  static const auto target =
      std::map<std::string_view, void (*)(std::string_view)>{
          {"commands", read_commands}, {"scene", read_scene},       {"map", read_map},
          {"gltf", read_gltf},         {"ldtk", read_map},          {"tiled", read_map},
          {"snapshot", read_save},     {"format-1", read_format_1}, {"journal", read_journal}}
          .at(name != nullptr ? name : "");
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
