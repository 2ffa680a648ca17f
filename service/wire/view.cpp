#include "service/wire/view.h"

#include <algorithm>
#include <numeric>

#include "host/shape_math.h"

namespace droveway {
namespace {

using Rows = std::vector<std::uint32_t>;

// The regions of a view, put where they are in one state.
class PlacedRegions {
 public:
  PlacedRegions(const std::vector<ViewRegion>& regions, const AgentColumns& agents) {
    for (const ViewRegion& region : regions) {
      Vec2 offset{};
      if (region.around) {
        const auto anchor = std::ranges::lower_bound(agents.id, *region.around);
        if (anchor == agents.id.end() || *anchor != *region.around) continue;
        offset = {agents.x[anchor - agents.id.begin()], agents.y[anchor - agents.id.begin()]};
      }
      const Shape area = shifted(region.area, offset);
      areas_.emplace_back(bounds_of(area), area);
    }
  }

  [[nodiscard]] bool hold(Vec2 point) const {
    for (const auto& [box, area] : areas_) {
      if (point.x < box.min.x || point.x > box.max.x || point.y < box.min.y || point.y > box.max.y) continue;
      if (contains(area, point)) return true;
    }
    return false;
  }

 private:
  std::vector<std::pair<Box, Shape>> areas_;  // each with its bounds
};

Rows all_rows(const AgentColumns& agents) {
  Rows rows(agents.id.size());
  std::iota(rows.begin(), rows.end(), 0U);
  return rows;
}

bool looks_the_same(const AgentColumns& a, std::uint32_t i, const AgentColumns& b, std::uint32_t j,
                    const ColumnFormat& format) {
  const auto same_place = [&](float p, float q) {
    return p == q || (format.position_step > 0 && format.quantised(p) == format.quantised(q));
  };
  // A column that is empty is all zeros.
  const auto at = [](const std::vector<float>& column, std::uint32_t row) { return column.empty() ? 0 : column[row]; };
  return (!format.position ||
          (same_place(a.x[i], b.x[j]) && same_place(a.y[i], b.y[j]) && same_place(at(a.z, i), at(b.z, j)))) &&
         (!format.velocity || (a.vx[i] == b.vx[j] && a.vy[i] == b.vy[j] && at(a.vz, i) == at(b.vz, j))) &&
         (!format.status || a.status[i] == b.status[j]) &&
         (!format.facing ||
          (a.facing_x[i] == b.facing_x[j] && a.facing_y[i] == b.facing_y[j] && at(a.facing_z, i) == at(b.facing_z, j)));
}

void keep_events_in_view(const PlacedRegions& regions, const Rows& rows, Frame& frame) {
  const auto id_of = [&](std::uint32_t row) { return frame.state->agents.id[row]; };
  const auto is_seen = [&](const Event& event) {
    return regions.hold(event.position) || std::ranges::binary_search(rows, event.agent, {}, id_of) ||
           std::ranges::binary_search(frame.left, event.agent);
  };
  for (auto& batch : frame.events) {
    TickEvents seen{.tick = batch->tick};
    std::ranges::copy_if(batch->events, std::back_inserter(seen.events), is_seen);
    batch = std::make_shared<const TickEvents>(std::move(seen));
  }
}

}  // namespace

Frame ViewFilter::next(std::shared_ptr<const WorldState> state, EventList events, const View& view, bool resend_all) {
  Frame frame{.state = std::move(state), .format = view.format, .events = std::move(events)};
  const AgentColumns& agents = frame.state->agents;
  std::optional<Rows> in_view;
  if (view.changed_only || !view.regions.empty()) {
    const PlacedRegions regions(view.regions, agents);
    in_view = all_rows(agents);
    if (!view.regions.empty()) {
      std::erase_if(*in_view, [&](std::uint32_t row) { return !regions.hold({agents.x[row], agents.y[row]}); });
    }
    frame.changes_only = view.changed_only && !resend_all && last_ && last_format_ == view.format;
    compare(*in_view, frame);
    if (!view.regions.empty()) keep_events_in_view(regions, *in_view, frame);
  }
  last_ = frame.state;
  last_rows_ = std::move(in_view);
  last_format_ = view.format;
  return frame;
}

// Both lists of rows are in ascending id, so one pass over the two will do.
void ViewFilter::compare(const Rows& rows, Frame& frame) const {
  const AgentColumns none;
  const AgentColumns& now = frame.state->agents;
  const AgentColumns& before = last_ ? last_->agents : none;
  const Rows old_rows = last_rows_ ? *last_rows_ : all_rows(before);
  Rows& sent = frame.rows.emplace();
  auto old = old_rows.begin();
  for (const std::uint32_t row : rows) {
    for (; old != old_rows.end() && before.id[*old] < now.id[row]; ++old) frame.left.push_back(before.id[*old]);
    if (old == old_rows.end() || before.id[*old] != now.id[row]) {
      frame.entered.push_back(now.id[row]);
      sent.push_back(row);
      continue;
    }
    if (!frame.changes_only || !looks_the_same(before, *old, now, row, frame.format)) sent.push_back(row);
    ++old;
  }
  for (; old != old_rows.end(); ++old) frame.left.push_back(before.id[*old]);
}

}  // namespace droveway
