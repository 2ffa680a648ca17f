// Compares reachability and path length with Detour's on a mesh. docs/performance.md gives the method.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <span>

#include "bench/meshes/nav_mesh.h"
#include "host/levels/lines.h"
#include "host/levels/obj.h"
#include "host/levels/text_file.h"
#include "host/routes/length_along.h"
#include "host/routes/path_finder.h"

namespace droveway::bench {
namespace {

constexpr int kPairs = 500;
constexpr double kLeastAgreement = 0.98;

// Evenly by area, on the triangles that are level enough.
class GroundSampler {
 public:
  GroundSampler(const Mesh& mesh, const MeshOptions& options, std::uint64_t seed) : random_(seed) {
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      std::array<Spot, 3> corners;
      for (int i = 0; i < 3; ++i) {
        const float* const given = &mesh.vertices[3 * mesh.indices[first + i]];
        corners[i] = {{given[0], -given[2]}, given[1]};
      }
      const auto& [a, b, c] = corners;
      const float area = cross(b - a, c - a);
      const Vec2 tilt = (b - a) * (c.z - a.z) - (c - a) * (b.z - a.z);
      if (area <= 0 || length(tilt) > area * std::tan(options.max_slope_degrees * std::numbers::pi / 180)) continue;
      total_ += area;
      by_area_[total_] = corners;
    }
  }

  Spot next() {
    const auto& [a, b, c] = by_area_.lower_bound(share() * total_)->second;
    float u = share();
    float v = share();
    if (u + v > 1) std::tie(u, v) = std::pair(1 - u, 1 - v);
    return {a + (b - a) * u + (c - a) * v, a.z + (b.z - a.z) * u + (c.z - a.z) * v};
  }

 private:
  float share() { return static_cast<float>(random_() >> 40U) * 0x1p-24F; }

  std::mt19937_64 random_;
  std::map<double, std::array<Spot, 3>> by_area_;
  double total_ = 0;
};

class Comparison {
 public:
  Comparison(const std::filesystem::path& file, float radius, float step_height)
      : mesh_(parse_obj(file, read_text_file(file))), options_{.step_height = step_height}, radius_(radius) {}

  // Returns whether both bars are met.
  bool run(std::uint64_t seed) {
    GroundSampler sampler(mesh_, options_, seed);
    int agreed = 0;
    int both = 0;
    double our_sum = 0;
    double their_sum = 0;
    double worst = 0;
    for (int pair = 0; pair < kPairs; ++pair) {
      const Spot from = next_end(sampler);
      const Spot to = next_end(sampler);
      const std::optional<float> ours = path_length(finder_, from, to);
      const std::optional<float> theirs = detour_.path_length(from, to);
      if (ours.has_value() != theirs.has_value()) {
        fmt::print("  ({:.1f}, {:.1f}, {:.1f}) to ({:.1f}, {:.1f}, {:.1f}): {}\n", from.x, from.y, from.z, to.x, to.y,
                   to.z, ours ? why_only_ours(from, to) : why_only_theirs(from, to));
        continue;
      }
      ++agreed;
      if (!ours) continue;
      ++both;
      our_sum += *ours;
      their_sum += *theirs;
      worst = std::max<double>(worst, *ours / *theirs);
    }
    fmt::print(
        "{} of {} agree; {} have paths, of mean length {:.2f} m against Detour's {:.2f} m ({:.3f}, at worst "
        "{:.2f})\nends passed over: {} where only we stand, and {} where only Detour does\n",
        agreed, kPairs, both, our_sum / both, their_sum / both, our_sum / their_sum, worst, only_ours_, only_theirs_);
    return agreed >= kLeastAgreement * kPairs && our_sum <= their_sum;
  }

 private:
  static std::optional<float> path_length(PathFinder& finder, Spot from, Spot to) {
    const std::span<const Spot> path = finder.find(from, to, from.z, to.z);
    if (path.empty()) return std::nullopt;
    return static_cast<float>(length_along<double>(path));
  }

  // One where both can stand.
  Spot next_end(GroundSampler& sampler) {
    for (int tries = 0; tries < 100'000; ++tries) {
      const Spot point = sampler.next();
      const std::span<const Spot> stay = finder_.find(point, point, point.z, point.z);
      const bool is_ours = !stay.empty() && std::abs(stay[0].z - point.z) <= options_.head_room / 2;
      const bool is_theirs = detour_.covers(point);
      if (is_ours && is_theirs) return point;
      only_ours_ += is_ours ? 1 : 0;
      only_theirs_ += is_theirs ? 1 : 0;
    }
    throw std::runtime_error("there is no place where both can stand");
  }

  // Each tries the least change that makes the other side find the path too.

  std::string why_only_ours(Spot from, Spot to) {
    const std::pair<std::string_view, Bake> changes[] = {
        {"with no ledge filter", {radius_, bake_.cell_size, bake_.cell_height, false}},
        {"with a radius one of its cells less", {radius_ - bake_.cell_size, bake_.cell_size, bake_.cell_height}},
        {"with cells a third the size", {radius_, bake_.cell_size / 3, bake_.cell_height / 3}},
        {"with both small cells and no ledge filter", {radius_, bake_.cell_size / 3, bake_.cell_height / 3, false}}};
    for (const auto& [name, bake] : changes) {
      const NavMesh& other = rebaked_.try_emplace(name, mesh_, options_, bake).first->second;
      if (other.path_length(from, to)) return fmt::format("only ours; Detour finds it {}", name);
    }
    return "only ours, and unexplained";
  }

  std::string why_only_theirs(Spot from, Spot to) {
    PathFinder thinner(map_, radius_ - map_.cell_size / 2);
    if (path_length(thinner, from, to)) return "only Detour's; we find it with a radius half a cell less";
    const NavMesh fine(mesh_, options_, {radius_, bake_.cell_size / 3, bake_.cell_height / 3});
    return fine.path_length(from, to) ? "only Detour's, and unexplained"
                                      : "only Detour's, and not with cells a third the size";
  }

  Mesh mesh_;
  MeshOptions options_;
  float radius_;
  Map map_ = map_of_mesh(mesh_, options_);
  PathFinder finder_{map_, radius_};
  // As Recast advises: cells of half the radius, and half as high or less.
  Bake bake_{radius_, radius_ / 2, 0.1F};
  NavMesh detour_{mesh_, options_, bake_};
  std::map<std::string_view, NavMesh> rebaked_;
  int only_ours_ = 0;
  int only_theirs_ = 0;
};

}  // namespace
}  // namespace droveway::bench

int main(int argc, char** argv) try {
  using namespace droveway;
  const std::span<char*> arguments(argv + 1, argc - 1);
  const auto number = [&](std::size_t index, float usual) {
    return index < arguments.size() ? number_in<float>(arguments[index]).value_or(0) : usual;
  };
  // The defaults are those of Recast's demo, which the meshes were made for.
  const float radius = number(1, 0.6F);
  const float step_height = number(2, 0.9F);
  const float seed = number(3, 1);
  if (arguments.empty() || arguments.size() > 4 || !(radius > 0 && step_height > 0 && seed >= 1 && seed < 1e9)) {
    fmt::print(stderr, "usage: droveway-meshes FILE.obj [RADIUS [STEP_HEIGHT [SEED]]]\n");
    return 2;
  }
  return bench::Comparison(arguments[0], radius, step_height).run(static_cast<std::uint64_t>(seed)) ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
