#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>
#include <vector>

#include "service/server/address.h"

namespace droveway {

// Accepts connections for gRPC, whose own listener never accepts again once it has run out of files.
class Listener {
 public:
  // Throws InputError if it cannot listen there.
  explicit Listener(Address address);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  // With the port that was taken.
  [[nodiscard]] const Address& address() const { return address_; }

  // Both are called on its own thread. `take` owns the connection. `on_room` is told when has_room changes.
  void start(std::function<void(int socket, int connection)> take, std::function<void()> on_room);
  void stop();

  // False while it turns connections away, for want of files.
  [[nodiscard]] bool has_room() const { return has_room_; }
  // False if it has been unable even to turn them away for a while.
  [[nodiscard]] bool is_answering() const;

 private:
  using Clock = std::chrono::steady_clock;

  void run(const std::stop_token& stop);
  // Returns false if that failed.
  bool accept_from(int socket);
  void note_room();

  Address address_;
  std::vector<int> sockets_;
  std::function<void(int, int)> take_;
  std::function<void()> on_room_;
  std::atomic<bool> has_room_ = true;
  std::atomic<Clock::time_point> answered_ = Clock::now();
  std::jthread thread_;
};

}  // namespace droveway
