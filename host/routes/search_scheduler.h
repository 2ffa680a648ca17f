#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "host/model/budgets.h"
#include "kernels/records.h"
#include "kernels/workers.h"

namespace droveway {

// Decides whose search runs when. A fixed number of searchers work side by side, in rounds whose shares depend on
// counts alone, so the outcome is the same on any number of threads.
class SearchScheduler {
 public:
  static constexpr int kSearchers = 8;

  // A greater need is served first.
  enum class Need : std::uint8_t { kNone, kReview, kOrdinary, kPressing, kUrgent };

  // The searches themselves.
  class Searches {
   public:
    enum class Readiness : std::uint8_t { kDropped, kBegun, kResumed };

    virtual ~Searches() = default;
    // Called for a new search, and for an unfinished one on each later tick.
    virtual Readiness prepare(int searcher, Handle agent, bool is_new) = 0;
    // On any thread. Takes its work off `nodes`, and returns true once it is done.
    virtual bool advance(int searcher, int& nodes) = 0;
    virtual void finish(int searcher, Handle agent) = 0;
  };

  // Walkers and flyers have their own.
  using SearchesOf = std::function<Searches&(Handle)>;

  explicit SearchScheduler(Sharing sharing) : sharing_(sharing) {}

  // An agent that is already waiting keeps its place, unless its need has grown.
  void request(Handle agent, Need need);
  void cancel(Handle agent);
  [[nodiscard]] bool is_waiting(Handle agent) const { return agent < needs_.size() && needs_[agent] != Need::kNone; }

  // What it overspends comes out of the next call's nodes.
  void run(std::int64_t nodes, const SearchesOf& searches_of, Workers& workers);

  // What the last run left unspent.
  [[nodiscard]] std::int64_t spare_nodes() const { return nodes_; }

  // Adds the agents whose searches are under way, and the first few in line.
  void add_next(std::vector<Handle>& agents) const;
  // Whose search it has under way.
  [[nodiscard]] std::optional<Handle> agent_of(int searcher) const {
    return searchers_[searcher].agent != kNobody ? std::optional(searchers_[searcher].agent) : std::nullopt;
  }

 private:
  friend class Resume;

  static constexpr Handle kNobody = ~Handle{0};

  struct Searcher {
    Handle agent = kNobody;
    int rounds = 0;
    bool must_finish = false;  // it has had to begin again, and edits must not make it do so for ever
    int share = 0;
    int unspent = 0;
    bool is_done = false;
  };

  [[nodiscard]] bool is_running(Handle agent) const;
  [[nodiscard]] int weight_of(const Searcher& searcher) const;
  Handle next_in_line(Need least);
  // Fills active_.
  void admit(const SearchesOf& searches_of);

  Sharing sharing_;
  std::vector<Need> needs_;                   // by handle
  std::vector<std::uint8_t> queued_in_;       // by handle: a bit per queue that lists it
  std::array<std::deque<Handle>, 5> queues_;  // by need; an entry is void unless that is still its agent's need
  std::array<Searcher, kSearchers> searchers_;
  std::vector<int> active_;
  std::int64_t nodes_ = 0;
};

}  // namespace droveway
