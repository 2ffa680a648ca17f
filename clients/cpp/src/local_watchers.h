#pragma once

#include <memory>
#include <vector>

#include "clients/cpp/src/session.h"
#include "host/world/world.h"
#include "service/wire/view.h"

namespace droveway::client {

// Those who watch a world in this process. They may outlive this, and then fail as for a world that has been deleted.
class LocalWatchers {
 public:
  struct Mailbox;

  LocalWatchers() = default;
  ~LocalWatchers() { close(); }
  LocalWatchers(const LocalWatchers&) = delete;
  LocalWatchers& operator=(const LocalWatchers&) = delete;

  std::unique_ptr<FrameSource> add(const World& world, View view);
  // After a step, with its events.
  void publish(const World& world, const EventList& events);
  void close();

 private:
  std::vector<std::weak_ptr<Mailbox>> mailboxes_;
};

// With no picture.
WorldState state_of(const World& world);

}  // namespace droveway::client
