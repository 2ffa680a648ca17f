#pragma once

#include <chrono>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "service/server/match.h"

namespace droveway {

// The table of one server's worlds. Thread safe: only calls on one world wait for each other.
// Calls throw CallError or InputError, having changed nothing.
class Worlds {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Worlds(Hosting& hosting);

  v1::CreateWorldResponse create(const std::string& id, const v1::World& world, const CheckWanted& check_wanted = {});
  // One that is not kept in the state folder.
  void create_scratch(const std::string& id, const v1::World& world);
  v1::RestoreWorldResponse restore(const std::string& id, std::string snapshot, const CheckWanted& check_wanted = {});
  // Every call reaches its world through here, which loads it if it is in the state folder.
  // A world is not idle while its match is held.
  std::shared_ptr<Match> find(const std::string& id);
  void remove(const std::string& id, std::optional<std::uint64_t> epoch);
  v1::ListWorldsResponse list(const v1::ListWorldsRequest& request,
                              const std::function<bool(const std::string&)>& may_see);

  // Unloads the worlds that have been idle for too long by then, or with no state folder deletes them. A thread calls
  // it, unless expiry is off.
  void expire_idle(Clock::time_point now);
  // See Match::halt.
  void halt();
  Census census();
  // Those in memory, by id. This does not count as using them.
  std::vector<std::pair<std::string, std::shared_ptr<Match>>> loaded();

 private:
  struct Entry {
    std::shared_ptr<Match> match;  // null while the world is being made or is leaving, which keeps the id taken
    const Match* owner = nullptr;  // the same, until the entry goes
    Clock::time_point last_used;
  };

  WorldSettings decode(const v1::World& world, const CheckWanted& check_wanted);
  // Every world is made or loaded here.
  std::shared_ptr<Match> host(const std::string& id, Origin origin);
  [[nodiscard]] static std::unique_ptr<Journal> take_journal(const StateDir& folder, const std::string& id,
                                                             bool is_new);
  std::shared_ptr<Match> find_loaded(const std::string& id);
  // Lets go of those that another server waits for.
  void hand_over(const StateDir& folder);
  void forget(const std::string& id, const Match& match);
  // Deletes a world that is loaded.
  void discard(const std::string& id, Match& match, std::optional<std::uint64_t> epoch, std::string_view cause);

  Hosting& hosting_;
  std::optional<StateDir> state_dir_;
  std::mutex mutex_;  // guards the table, and is never held while a world is made, stepped or freed
  std::map<std::string, Entry> table_;
  // One for each world that is being handed over, as each waits for its own call.
  std::list<std::future<void>> halting_;
  std::jthread expiry_;
  std::jthread hand_over_;
};

// Throws CallError unless it is one that a world could have.
void check_world_id(const std::string& id);

}  // namespace droveway
