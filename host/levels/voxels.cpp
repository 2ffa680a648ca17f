#include "host/levels/voxels.h"

#include <fmt/core.h>

#include <span>

#include "host/levels/lines.h"
#include "host/levels/text_file.h"
#include "host/limits.h"

namespace droveway {
namespace {

std::array<int, 3> voxel_in(const Lines& lines, std::span<const std::string_view> words, const Voxels& voxels) {
  return {lines.whole_number("x", words[0], 0, voxels.columns - 1),
          lines.whole_number("y", words[1], 0, voxels.rows - 1),
          lines.whole_number("z", words[2], 0, voxels.layers - 1)};
}

}  // namespace

Voxels parse_voxel_map(const std::filesystem::path& file, std::string_view text) {
  Lines lines(file, text);
  const std::string_view first = lines.next().value_or("");
  const std::vector<std::string_view> header = words_of(first);
  if (header.size() != 4 || !is_one_of(header[0], {"voxel", "rev_voxel"}))
    lines.refuse(R"(a voxel map starts with "voxel" or "rev_voxel" and its three sizes, not )" + excerpt(first));
  const auto size = [&](int axis) { return lines.whole_number("a size", header[axis + 1], 1, limits::kCellsPerSide); };
  Voxels voxels{size(0), size(1), size(2)};
  const std::int64_t count = std::int64_t{voxels.columns} * voxels.rows * voxels.layers;
  if (count > limits::kVoxels) {
    lines.refuse(fmt::format("{} by {} by {} is more than {} voxels", voxels.columns, voxels.rows, voxels.layers,
                             limits::kVoxels),
                 Refusal::kOverLimit);
  }
  std::vector<int> listed;  // so that a bad file is refused before the memory is taken
  while (const auto line = lines.next()) {
    const std::vector<std::string_view> words = words_of(*line);
    if (words.size() != 3) lines.refuse("expected the x, y and z of a voxel, not " + excerpt(*line));
    const auto [x, y, z] = voxel_in(lines, words, voxels);
    listed.push_back((z * voxels.rows + y) * voxels.columns + x);
  }
  const bool lists_free_voxels = is_word(header[0], "rev_voxel");
  voxels.solid.resize(count, lists_free_voxels ? 1 : 0);
  for (const int voxel : listed) voxels.solid[voxel] = lists_free_voxels ? 0 : 1;
  return voxels;
}

std::vector<AirQuery> read_air_queries(const std::filesystem::path& file, const Voxels& voxels) {
  const std::string text = read_text_file(file);
  Lines lines(file, text);
  lines.expect_version_1();
  std::vector<AirQuery> queries;
  for (bool is_first = true; const auto line = lines.next(); is_first = false) {
    const std::vector<std::string_view> words = words_of(*line);
    if (is_first && (words.size() < 7 || !number_in<int>(words[0]))) continue;  // the map's name
    if (words.size() != 7 && words.size() != 8) {
      lines.refuse(fmt::format(
          "expected 8 fields (start x, y and z, goal x, y and z, length, ratio), found {}; a voxel map takes a .3dscen",
          words.size()));
    }
    queries.push_back({voxel_in(lines, words, voxels), voxel_in(lines, std::span(words).subspan(3), voxels),
                       lines.optimal_length(words[6])});
  }
  return queries;
}

Vec3 centre_of(const std::array<int, 3>& voxel, const Map& map) {
  const Vec3 index{static_cast<float>(voxel[0]), static_cast<float>(voxel[1]), static_cast<float>(voxel[2])};
  return raised(map.bounds.min, map.air.bottom.value_or(0)) + (index + Vec3{0.5F, 0.5F, 0.5F}) * map.cell_size;
}

}  // namespace droveway
