#include "kernels/cpu/host_picture.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/stages/frame.h"

namespace droveway {
namespace {

// The rows that go into each kind of part.
struct Differences {
  std::vector<int> sent;
  std::vector<int> entered;
  std::vector<int> left;
};

// Both pictures are in ascending id, so one pass over the two will do.
Differences differences_in(const PackView& view) {
  Differences found;
  int old = 0;
  for (int row = 0; row < view.now.count; ++row) {
    while (old < view.before.count && view.before.ids[old] < view.now.ids[row]) found.left.push_back(old++);
    const bool was_there = old < view.before.count && view.before.ids[old] == view.now.ids[row];
    const std::uint8_t kind = compare_row(view, row, was_there ? old++ : -1);
    if ((kind & kIsSent) != 0 && view.compared != 0) found.sent.push_back(row);
    if ((kind & kHasEntered) != 0) found.entered.push_back(row);
  }
  while (old < view.before.count) found.left.push_back(old++);
  return found;
}

// Of these rows, or of all if that is null. Returns the end of the bytes.
std::uint8_t* write_part(const PackView& view, int part, const std::vector<int>* rows, std::uint8_t* to) {
  if (rows != nullptr) {
    for (const int row : *rows) to = entry_at(view, part, row).write(to);
  } else {
    for (int row = 0; row < view.now.count; ++row) to = entry_at(view, part, row).write(to);
  }
  return to;
}

}  // namespace

HostPicture::HostPicture(int count, FrameParts parts, const std::shared_ptr<BlockCache>& memory,
                         const std::shared_ptr<Ids>& ids)
    : Picture(count, parts, ids ? ids : std::make_shared<Ids>(memory->take(sizeof(std::uint64_t) * count)),
              memory->take(PictureView{count, parts}.bytes()), -1),
      memory_(memory) {}

PackedFrame HostPicture::pack_parts(const Packing& packing, FrameParts parts) const {
  const PackView pack = pack_view(view(), packing);
  const Differences differences =
      packing.changes_only || has_part(parts, kEnteredIds) ? differences_in(pack) : Differences{};
  // Null for all.
  const auto rows_for = [&](int part) {
    if (part > kIds) return part == kLeftIds ? &differences.left : &differences.entered;
    return packing.changes_only ? &differences.sent : nullptr;
  };
  const auto count_for = [&](int part) {
    return rows_for(part) != nullptr ? static_cast<int>(rows_for(part)->size()) : view().count;
  };

  PackedFrame frame;
  std::size_t room = 0;
  for (int part = 0; part < kFrameParts; ++part) {
    if (!has_part(parts, part)) continue;
    if (pack.is_verbatim(part)) {
      frame.parts[part] = verbatim_bytes(view(), part);
      if (part != kIds) frame.owners[0] = columns();
    } else {
      room += std::size_t{1} * PackView::most_bytes(part) * count_for(part);
    }
  }
  if (room == 0) return frame;
  auto* end = start_of<std::uint8_t>(frame.owners[1] = memory_->take(room));
  for (int part = 0; part < kFrameParts; ++part) {
    if (!has_part(parts, part) || pack.is_verbatim(part)) continue;
    const std::uint8_t* const start = end;
    end = write_part(pack, part, rows_for(part), end);
    frame.parts[part] = {reinterpret_cast<const char*>(start), static_cast<std::size_t>(end - start)};
  }
  return frame;
}

Cell HostPicture::Index::square_at(Vec2 point) const {
  return {index_in((point.x - origin.x) * per_metre.x, side), index_in((point.y - origin.y) * per_metre.y, side)};
}

void HostPicture::build_index() const {
  constexpr float kAgentsPerSquare = 64;
  const int count = view().count;
  const std::span xs(view().column(kX), count);
  const std::span ys(view().column(kY), count);
  Index& index = index_;
  index.side = static_cast<int>(std::sqrt(static_cast<float>(count) / kAgentsPerSquare)) + 1;
  if (count > 0) {
    const auto [left, right] = std::ranges::minmax(xs);
    const auto [bottom, top] = std::ranges::minmax(ys);
    index.origin = {left, bottom};
    index.per_metre = Vec2{1 / (right - left + 1), 1 / (top - bottom + 1)} * static_cast<float>(index.side);
  }
  const auto square_of = [&](int row) {
    const Cell square = index.square_at({xs[row], ys[row]});
    return square.y * index.side + square.x;
  };
  index.starts.assign(index.side * index.side + 1, 0);
  for (int row = 0; row < count; ++row) ++index.starts[square_of(row)];
  std::inclusive_scan(index.starts.begin(), index.starts.end(), index.starts.begin());
  index.rows.resize(count);
  for (int row = count - 1; row >= 0; --row) index.rows[--index.starts[square_of(row)]] = row;
}

std::shared_ptr<const Picture> HostPicture::within(std::span<ViewArea> areas) const {
  std::call_once(indexed_, [this] { build_index(); });
  std::vector<int> rows;
  for (ViewArea& area : areas) {
    place_area(view(), area);
    const Vec2 reach = Vec2{1, 1} * (area.radius * 1.001F);
    const Cell low = index_.square_at(area.min - reach);
    const Cell high = index_.square_at(area.is_circle ? area.min + reach : area.max);
    for (int y = low.y; y <= high.y; ++y) {
      for (int place = index_.starts[y * index_.side + low.x]; place < index_.starts[y * index_.side + high.x + 1];
           ++place) {
        const int row = index_.rows[place];
        if (holds(area, {view().column(kX)[row], view().column(kY)[row]})) rows.push_back(row);
      }
    }
    // Areas that overlap must not multiply the memory.
    if (std::ssize(rows) <= view().count && &area != &areas.back()) continue;
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
  }
  const auto part = std::make_shared<HostPicture>(static_cast<int>(rows.size()), view().parts, memory_);
  for (int place = 0; place < part->view().count; ++place) copy_row(view(), rows[place], part->view(), place);
  return part;
}

std::shared_ptr<const Picture> HostCamera::take(const Shot& shot, Tables& tables, Workers& workers) {
  constexpr int kRowsPerJob = 1 << 14;
  const bool has_ids = ids_ && roster_ == shot.roster;
  const auto picture = std::make_shared<HostPicture>(shot.count, shot.parts, memory_, has_ids ? ids_ : nullptr);
  ids_ = picture->ids();
  roster_ = shot.roster;
  workers.for_each((shot.count + kRowsPerJob - 1) / kRowsPerJob, [&](int job) {
    const CameraView camera = camera_view(shot.grid, tables);
    const PictureView view = picture->view();
    const int end = std::min(shot.count, (job + 1) * kRowsPerJob);
    for (int row = job * kRowsPerJob; row < end; ++row) take_row(camera, view, row);
    for (int row = job * kRowsPerJob; row < end && !has_ids; ++row) view.ids[row] = camera.traits[camera.by_id[row]].id;
  });
  return picture;
}

}  // namespace droveway
