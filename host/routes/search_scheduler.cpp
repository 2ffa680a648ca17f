#include "host/routes/search_scheduler.h"

#include <algorithm>
#include <limits>

namespace droveway {

using Readiness = SearchScheduler::Searches::Readiness;

void SearchScheduler::request(Handle agent, Need need) {
  if (need == Need::kUrgent && sharing_ != Sharing::kBiased) need = Need::kOrdinary;
  if (agent >= needs_.size()) {
    needs_.resize(agent + 1);
    queued_in_.resize(agent + 1);
  }
  if (need <= needs_[agent]) return;
  needs_[agent] = need;
  const auto queue = static_cast<unsigned>(need);
  if ((queued_in_[agent] >> queue & 1U) == 0) queues_[queue].push_back(agent);
  queued_in_[agent] |= 1U << queue;
}

void SearchScheduler::cancel(Handle agent) {
  if (!is_waiting(agent)) return;
  needs_[agent] = Need::kNone;
  for (Searcher& searcher : searchers_) {
    if (searcher.agent == agent) searcher = {};
  }
}

void SearchScheduler::add_next(std::vector<Handle>& agents) const {
  constexpr std::size_t kMost = 128;
  const std::size_t end = agents.size() + kMost;
  for (const Searcher& searcher : searchers_) {
    if (searcher.agent != kNobody) agents.push_back(searcher.agent);
  }
  for (std::size_t need = queues_.size(); need-- > 0;)
    std::copy_n(queues_[need].begin(), std::min(queues_[need].size(), end - agents.size()), std::back_inserter(agents));
}

bool SearchScheduler::is_running(Handle agent) const {
  return std::ranges::find(searchers_, agent, &Searcher::agent) != searchers_.end();
}

int SearchScheduler::weight_of(const Searcher& searcher) const {
  if (sharing_ == Sharing::kProgressive) return std::min(1 + searcher.rounds, 64);
  return needs_[searcher.agent] == Need::kUrgent ? 8 : 1;
}

Handle SearchScheduler::next_in_line(Need least) {
  for (auto need = static_cast<unsigned>(Need::kUrgent); need >= static_cast<unsigned>(least); --need) {
    for (std::deque<Handle>& queue = queues_[need]; !queue.empty();) {
      const Handle agent = queue.front();
      queue.pop_front();
      queued_in_[agent] &= ~(1U << need);
      if (needs_[agent] == static_cast<Need>(need) && !is_running(agent)) return agent;
    }
  }
  return kNobody;
}

void SearchScheduler::admit(const SearchesOf& searches_of) {
  constexpr int kKeptForUrgent = 2;  // or long searches could make a player's order wait for them
  active_.clear();
  for (int index = 0; index < kSearchers; ++index) {
    Searcher& searcher = searchers_[index];
    const Need least =
        sharing_ == Sharing::kBiased && index >= kSearchers - kKeptForUrgent ? Need::kUrgent : Need::kReview;
    while (searcher.agent == kNobody) {
      const Handle agent = next_in_line(least);
      if (agent == kNobody) break;
      searcher = {agent};
      if (searches_of(agent).prepare(index, agent, true) == Readiness::kDropped) cancel(agent);
    }
    if (searcher.agent != kNobody) active_.push_back(index);
  }
}

void SearchScheduler::run(std::int64_t nodes, const SearchesOf& searches_of, Workers& workers) {
  constexpr std::int64_t kMostPerRound = 4096;
  nodes_ = std::min<std::int64_t>(nodes_, 0) + nodes;
  if (nodes_ <= 0) return;
  for (int index = 0; index < kSearchers; ++index) {
    Searcher& searcher = searchers_[index];
    if (searcher.agent == kNobody) continue;
    const Readiness readiness = searches_of(searcher.agent).prepare(index, searcher.agent, false);
    searcher.must_finish = readiness == Readiness::kBegun;
    if (readiness == Readiness::kDropped) cancel(searcher.agent);
  }

  while (nodes_ > 0) {
    admit(searches_of);
    if (active_.empty()) return;
    int weights = 0;
    for (const int index : active_) weights += weight_of(searchers_[index]);
    const std::int64_t each = std::min(nodes_ / weights + 1, kMostPerRound);
    for (const int index : active_) {
      Searcher& searcher = searchers_[index];
      searcher.share =
          searcher.must_finish ? std::numeric_limits<int>::max() : static_cast<int>(each) * weight_of(searcher);
    }
    workers.for_each(static_cast<int>(active_.size()), [&](int place) {
      Searcher& searcher = searchers_[active_[place]];
      int unspent = searcher.share;  // counted apart, since searchers share cache lines
      searcher.is_done = searches_of(searcher.agent).advance(active_[place], unspent);
      searcher.unspent = unspent;
    });
    for (const int index : active_) {
      Searcher& searcher = searchers_[index];
      nodes_ -= searcher.share - searcher.unspent;
      ++searcher.rounds;
      if (!searcher.is_done) continue;
      const Handle agent = searcher.agent;
      cancel(agent);
      searches_of(agent).finish(index, agent);
    }
  }
}

}  // namespace droveway
