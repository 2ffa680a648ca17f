#include "service/wire/view.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <iterator>

#include "kernels/backend_choice.h"
#include "kernels/stages/frame.h"

namespace droveway {
namespace {

void append_ids(std::string_view varints, std::vector<AgentId>& ids) {
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(varints.data()),
                                            static_cast<int>(varints.size()));
  for (AgentId id = 0; in.ReadVarint64(&id);) ids.push_back(id);
}

void keep_events_in_view(const ViewFilter::Look& look, EventList& events) {
  const auto is_seen = [&](const Event& event) {
    return std::ranges::binary_search(look.concerned, event.agent) ||
           std::ranges::any_of(look.regions, [&](const ViewArea& area) { return holds(area, event.position); });
  };
  for (auto& batch : events) {
    TickEvents seen{.tick = batch->tick};
    std::ranges::copy_if(batch->events, std::back_inserter(seen.events), is_seen);
    batch = std::make_shared<const TickEvents>(std::move(seen));
  }
}

}  // namespace

ViewFilter::Look ViewFilter::look(std::shared_ptr<const Picture> picture, const View& view, bool resend_all) const {
  Look look{.regions = view.regions, .format = view.format};
  look.seen = view.regions.empty() ? std::move(picture) : picture->within(look.regions);
  Frame& frame = look.frame;
  Packing packing{.format = view.format, .compares = view.changed_only || !view.regions.empty()};
  packing.before = packing.compares ? last_.get() : nullptr;
  packing.changes_only = view.changed_only && !resend_all && last_ && last_format_ == view.format;
  try {
    frame.agents = look.seen->pack(packing);
  } catch (const BackendError&) {
    if (packing.before == nullptr) throw;
    // The last picture may have been lost with its GPU.
    packing = {.format = view.format, .compares = true};
    frame.agents = look.seen->pack(packing);
    frame.fell_behind = resend_all = true;
  }
  frame.changes_only = packing.changes_only;
  frame.is_quantised = view.format.position_step > 0;

  const auto& parts = frame.agents.parts;
  if (view.omit_unchanged_ids && !frame.changes_only && !resend_all && last_ && last_has_ids_ && !*last_was_omitted_) {
    frame.ids_unchanged =
        packing.compares ? parts[kEnteredIds].empty() && parts[kLeftIds].empty() : last_->ids() == look.seen->ids();
  }
  if (!view.regions.empty()) {
    const PackedFrame ids = look.seen->pack({.format = {false, false, false, false, false}, .as_arrays = true});
    look.concerned.assign(ids.array<AgentId>(kIds).begin(), ids.array<AgentId>(kIds).end());
    append_ids(parts[kLeftIds], look.concerned);
    std::ranges::inplace_merge(look.concerned, look.concerned.begin() + look.seen->view().count);
  }
  return look;
}

Frame ViewFilter::next(Look look, const WorldState& state, EventList events) {
  if (!look.regions.empty()) keep_events_in_view(look, events);
  Frame& frame = look.frame;
  frame.tick = state.tick;
  frame.state_hash = state.state_hash;
  frame.map_revision = state.map_revision;
  frame.events = std::move(events);
  last_ = std::move(look.seen);
  last_format_ = look.format;
  last_has_ids_ = !frame.changes_only;
  last_was_omitted_ = frame.was_omitted;
  return std::move(frame);
}

}  // namespace droveway
