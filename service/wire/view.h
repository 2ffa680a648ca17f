#pragma once

#include <memory>
#include <vector>

#include "service/wire/frame.h"

namespace droveway {

// Mirrors droveway.v1.View, which documents it.
struct View {
  // What a picture must have.
  [[nodiscard]] ColumnFormat columns() const {
    ColumnFormat needed = format;
    needed.position = format.position || !regions.empty();
    return needed;
  }

  ColumnFormat format;
  bool changed_only = false;
  bool omit_unchanged_ids = false;
  std::vector<ViewArea> regions;
};

// Makes the frames of one caller, and remembers the last, to tell what has entered, left and changed.
class ViewFilter {
 public:
  // The agents of a frame to be.
  struct Look {
    std::shared_ptr<const Picture> seen;
    std::vector<ViewArea> regions;   // put where they are in it
    std::vector<AgentId> concerned;  // with regions: who is in one, or was, in ascending order
    ColumnFormat format;
    Frame frame;
  };

  // The view may differ from call to call. With `resend_all`, nothing unchanged is left out. Throws BackendError.
  [[nodiscard]] Look look(std::shared_ptr<const Picture> picture, const View& view, bool resend_all = false) const;
  // The look must be the latest, and of this state.
  Frame next(Look look, const WorldState& state, EventList events);

 private:
  std::shared_ptr<const Picture> last_;  // those that were in view
  ColumnFormat last_format_;
  bool last_has_ids_ = false;  // the caller has been told them all
  std::shared_ptr<const std::atomic<bool>> last_was_omitted_;
};

}  // namespace droveway
