#include "host/levels/tiled_grid.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/levels/lines.h"

namespace droveway::tiled {
namespace {

constexpr int kMostPixels = 1 << 16;

TileGrid::Kind orientation_of(const Node& map) {
  const std::string_view name = map.text("orientation");
  if (name.empty() || is_word(name, "orthogonal")) return TileGrid::Kind::kOrthogonal;
  if (is_word(name, "isometric")) return TileGrid::Kind::kIsometric;
  if (is_word(name, "staggered")) return TileGrid::Kind::kStaggered;
  if (is_word(name, "hexagonal")) return TileGrid::Kind::kHexagonal;
  map.refuse("orientation must be orthogonal, isometric, staggered or hexagonal, not " + excerpt(name));
}

// A box with its corners cut off by `cut`, which leaves a hexagon or a diamond.
Outline cut_box(Point size, Point cut) {
  const Point far = size - cut;
  std::vector<Point> points{{cut.x, 0},      {far.x, 0},      {size.x, cut.y}, {size.x, far.y},
                            {far.x, size.y}, {cut.x, size.y}, {0, far.y},      {0, cut.y}};
  const auto repeats = std::ranges::unique(points, [](Point a, Point b) { return a.x == b.x && a.y == b.y; });
  points.erase(repeats.begin(), repeats.end());
  return {.points = std::move(points)};
}

}  // namespace

Point pixel_size_of(const Node& node, std::string_view width, std::string_view height) {
  return {static_cast<double>(node.whole(width, 1, kMostPixels)),
          static_cast<double>(node.whole(height, 1, kMostPixels))};
}

Transform isometric_projection(Point tile_size) {
  const double across = tile_size.x / tile_size.y / 2;
  return {{across, 0.5}, {-across, 0.5}, {}};
}

TileGrid::TileGrid(const Node& map)
    : kind_(orientation_of(map)), tile_size_(pixel_size_of(map, "tilewidth", "tileheight")) {
  if (is_ragged()) {
    read_stagger(map);
  } else {
    outline_ = kind_ == Kind::kIsometric ? cut_box(tile_size_, tile_size_ * 0.5) : rectangle(tile_size_);
  }
}

// The editor works in whole pixels, so an odd size loses one.
void TileGrid::read_stagger(const Node& map) {
  staggers_columns_ = is_word(map.text("staggeraxis"), "x");
  staggers_even_ = is_word(map.text("staggerindex"), "even");
  Point side;
  if (kind_ == Kind::kHexagonal && map.has("hexsidelength")) {
    const auto longest = static_cast<int>(staggers_columns_ ? tile_size_.x : tile_size_.y);
    (staggers_columns_ ? side.x : side.y) = static_cast<double>(map.whole("hexsidelength", 0, longest));
  }
  const Point cut{std::floor((tile_size_.x - side.x) / 2), std::floor((tile_size_.y - side.y) / 2)};
  pitch_ = cut + side;
  if (pitch_.x == 0 || pitch_.y == 0) map.refuse("a staggered tile must be at least 2 pixels each way");
  tile_size_ = pitch_ + cut;
  outline_ = cut_box(tile_size_, cut);
}

Point TileGrid::corner_of(Cell place) const {
  const auto x = static_cast<double>(place.x);
  const auto y = static_cast<double>(place.y);
  if (kind_ == Kind::kOrthogonal) return {x * tile_size_.x, y * tile_size_.y};
  if (kind_ == Kind::kIsometric) return {(x - y - 1) * tile_size_.x / 2, (x + y) * tile_size_.y / 2};
  const double shifted = ((staggers_columns_ ? place.x : place.y) % 2 == 0) == staggers_even_ ? 1 : 0;
  return stretch(pitch_)(staggers_columns_ ? Point{x, 2 * y + shifted} : Point{2 * x + shifted, y});
}

Transform TileGrid::objects_to_screen() const {
  return kind_ == Kind::kIsometric ? isometric_projection(tile_size_) : Transform{};
}

Transform TileGrid::screen_to_ground() const {
  const Point inverse{1 / tile_size_.x, 1 / tile_size_.y};
  if (kind_ == Kind::kIsometric) return {{inverse.x, -inverse.x}, {inverse.y, inverse.y}, {}};
  return stretch(kind_ == Kind::kStaggered ? inverse * std::numbers::sqrt2 : Point{inverse.x, inverse.x});
}

}  // namespace droveway::tiled
