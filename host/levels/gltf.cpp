#include "host/levels/gltf.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/levels/extent.h"
#include "host/levels/gltf_data.h"
#include "host/levels/lines.h"
#include "host/levels/text_file.h"

namespace droveway::gltf {
namespace {

using Xyz = std::array<double, 3>;
using Numbers = std::vector<double>;

struct Placement {
  std::array<Xyz, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Xyz origin{};

  [[nodiscard]] Xyz apply(const Xyz& point, Xyz from) const {
    for (int part = 0; part < 3; ++part) {
      for (int axis = 0; axis < 3; ++axis) from[part] += axes[axis][part] * point[axis];
    }
    return from;
  }
  // Applies `first`, then this.
  Placement operator*(const Placement& first) const {
    return {{apply(first.axes[0], {}), apply(first.axes[1], {}), apply(first.axes[2], {})},
            apply(first.origin, origin)};
  }
  [[nodiscard]] bool mirrors() const {
    const auto& [a, b, c] = axes;
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
  }
};

// Each may be empty.
Placement placement_from(const Numbers& translation, const Numbers& rotation, const Numbers& scale) {
  const auto is_whole = [](const Numbers& numbers, std::size_t size) {
    return numbers.empty() || numbers.size() == size;
  };
  if (!is_whole(translation, 3) || !is_whole(rotation, 4) || !is_whole(scale, 3))
    refuse_gltf("a node's translation and scale need 3 numbers, and its rotation 4");
  Placement placement;
  if (const double norm = std::inner_product(rotation.begin(), rotation.end(), rotation.begin(), 0.0); norm > 0) {
    const auto [x, y, z, w] = std::array{rotation[0], rotation[1], rotation[2], rotation[3]};
    const double two = 2 / norm;
    placement.axes = {{{1 - two * (y * y + z * z), two * (x * y + z * w), two * (x * z - y * w)},
                       {two * (x * y - z * w), 1 - two * (x * x + z * z), two * (y * z + x * w)},
                       {two * (x * z + y * w), two * (y * z - x * w), 1 - two * (x * x + y * y)}}};
  }
  for (std::size_t axis = 0; axis < scale.size(); ++axis) {
    for (double& part : placement.axes[axis]) part *= scale[axis];
  }
  std::ranges::copy(translation, placement.origin.begin());
  return placement;
}

Placement placement_of(const tinygltf::Node& node) {
  const Numbers& matrix = node.matrix;
  if (matrix.empty()) return placement_from(node.translation, node.rotation, node.scale);
  if (matrix.size() != 16) refuse_gltf("a node's matrix needs 16 numbers");
  const auto column = [&](int index) { return Xyz{matrix[4 * index], matrix[4 * index + 1], matrix[4 * index + 2]}; };
  return {{column(0), column(1), column(2)}, column(3)};
}

std::vector<int> roots_of(const tinygltf::Model& model) {
  if (!model.scenes.empty()) return part_at(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  std::set<int> children;
  for (const tinygltf::Node& node : model.nodes) children.insert(node.children.begin(), node.children.end());
  std::vector<int> roots;
  for (int node = 0; node < std::ssize(model.nodes); ++node) {
    if (!children.contains(node)) roots.push_back(node);
  }
  return roots;
}

class SceneReader {
 public:
  SceneReader(const tinygltf::Model& model, NameFilter& filter) : model_(model), filter_(filter) {}

  Mesh read(Notes& notes) && {
    struct Visit {
      int node;
      Placement parent;
      NameFilter::Choice choice;
    };
    std::vector<Visit> waiting;
    for (const int root : roots_of(model_)) waiting.push_back({root});
    std::vector<bool> is_seen(model_.nodes.size());
    int skinned = 0;
    while (!waiting.empty()) {
      const Visit visit = waiting.back();
      waiting.pop_back();
      const tinygltf::Node& node = part_at(model_.nodes, visit.node, "node");
      if (is_seen[visit.node]) refuse_gltf(fmt::format("node {} is in the scene twice", visit.node));
      is_seen[visit.node] = true;
      const Placement placement = visit.parent * placement_of(node);
      const NameFilter::Choice choice = filter_.within(visit.choice, node.name);
      for (const int child : node.children) waiting.push_back({child, placement, choice});
      if (node.mesh < 0 || !filter_.takes(filter_.within(choice, part_at(model_.meshes, node.mesh, "mesh").name)))
        continue;
      if (node.skin >= 0) {
        ++skinned;
      } else {
        add_instances(node, placement);
      }
    }
    if (skinned > 0) notes.remarks.push_back(fmt::format("skinned meshes left out, as characters: {}", skinned));
    return std::move(mesh_);
  }

 private:
  const Accessor& accessor(int index, int type) {
    return accessors_.try_emplace({index, type}, model_, index, type).first->second;
  }

  // Three corners for each triangle. Points and lines have none.
  void add_corners(const tinygltf::Primitive& primitive, std::vector<Xyz>& corners) {
    const auto found = primitive.attributes.find("POSITION");
    const int mode = primitive.mode;
    if (found == primitive.attributes.end() || mode < TINYGLTF_MODE_TRIANGLES) return;
    const Accessor& positions = accessor(found->second, TINYGLTF_TYPE_VEC3);
    const Accessor* const indices =
        primitive.indices < 0 ? nullptr : &accessor(primitive.indices, TINYGLTF_TYPE_SCALAR);
    const std::size_t count = indices != nullptr ? indices->size() : positions.size();
    const std::size_t triangles = mode == TINYGLTF_MODE_TRIANGLES ? count / 3 : std::max<std::size_t>(count, 2) - 2;
    check_triangle_count(triangles);
    check_triangle_count((mesh_.indices.size() + corners.size()) / 3 + triangles);
    for (std::size_t i = 0; i < triangles; ++i) {
      const auto places = mode == TINYGLTF_MODE_TRIANGLES        ? std::array{3 * i, 3 * i + 1, 3 * i + 2}
                          : mode == TINYGLTF_MODE_TRIANGLE_STRIP ? std::array{i, i + 1 + i % 2, i + 2 - i % 2}
                                                                 : std::array{i + 1, i + 2, std::size_t{0}};
      for (const std::size_t place : places) {
        const double index = indices != nullptr ? indices->at(place) : static_cast<double>(place);
        if (!(index >= 0 && index < static_cast<double>(positions.size())))
          refuse_gltf(fmt::format("a triangle has vertex {}, and its mesh has {}", index, positions.size()));
        const auto vertex = static_cast<std::size_t>(index);
        corners.push_back({positions.at(vertex, 0), positions.at(vertex, 1), positions.at(vertex, 2)});
      }
    }
  }

  const std::vector<Xyz>& corners_of(int mesh) {
    const auto [entry, is_new] = corners_.try_emplace(mesh);
    if (is_new) {
      for (const tinygltf::Primitive& primitive : model_.meshes[mesh].primitives) add_corners(primitive, entry->second);
    }
    return entry->second;
  }

  void add_copy(const std::vector<Xyz>& corners, const Placement& placement) {
    const auto first = static_cast<std::uint32_t>(mesh_.indices.size());
    for (const Xyz& corner : corners) {
      for (const double part : placement.apply(corner, placement.origin)) {
        if (!(std::abs(part) < 1e30)) refuse_gltf("a vertex is not a finite number");
        mesh_.vertices.push_back(static_cast<float>(part));
      }
    }
    const std::uint32_t swap = placement.mirrors() ? 1 : 0;
    for (std::uint32_t corner = first; corner < first + corners.size(); corner += 3)
      mesh_.indices.insert(mesh_.indices.end(), {corner, corner + 1 + swap, corner + 2 - swap});
  }

  // One, unless the node lists them in EXT_mesh_gpu_instancing.
  void add_instances(const tinygltf::Node& node, const Placement& placement) {
    const std::vector<Xyz>& corners = corners_of(node.mesh);
    if (corners.empty()) return;
    const Accessor* const translations = instance_list(node, "TRANSLATION", TINYGLTF_TYPE_VEC3);
    const Accessor* const rotations = instance_list(node, "ROTATION", TINYGLTF_TYPE_VEC4);
    const Accessor* const scales = instance_list(node, "SCALE", TINYGLTF_TYPE_VEC3);
    std::size_t count = 1;
    for (const Accessor* const list : {translations, rotations, scales}) count = list != nullptr ? list->size() : count;
    check_triangle_count(count);
    check_triangle_count((mesh_.indices.size() + count * corners.size()) / 3);
    for (std::size_t instance = 0; instance < count; ++instance) {
      const auto entry = [&](const Accessor* list, int parts) {
        Numbers numbers;
        for (int part = 0; list != nullptr && part < parts; ++part) numbers.push_back(list->at(instance, part));
        return numbers;
      };
      add_copy(corners, placement * placement_from(entry(translations, 3), entry(rotations, 4), entry(scales, 3)));
    }
  }

  const Accessor* instance_list(const tinygltf::Node& node, const std::string& name, int type) {
    const auto found = node.extensions.find("EXT_mesh_gpu_instancing");
    if (found == node.extensions.end() || !found->second.Has("attributes")) return nullptr;
    const tinygltf::Value& lists = found->second.Get("attributes");
    return lists.Has(name) && lists.Get(name).IsInt() ? &accessor(lists.Get(name).GetNumberAsInt(), type) : nullptr;
  }

  const tinygltf::Model& model_;
  NameFilter& filter_;
  std::map<std::pair<int, int>, Accessor> accessors_;
  std::map<int, std::vector<Xyz>> corners_;  // of each mesh that has been used
  Mesh mesh_;
};

}  // namespace
}  // namespace droveway::gltf

namespace droveway {

Mesh parse_gltf(const std::filesystem::path& file, std::string_view bytes, const ReadBeside& read_beside,
                NameFilter filter, Notes& notes) {
  Mesh mesh = blaming(file, 0, [&] {
    const tinygltf::Model model = gltf::load_model(file, bytes, read_beside);
    return gltf::SceneReader(model, filter).read(notes);
  });
  filter.check_each_matched(file);
  return mesh;
}

}  // namespace droveway
