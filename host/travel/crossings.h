#pragma once

#include <map>
#include <vector>

#include "host/ground/passable_cells.h"
#include "host/model/status_log.h"

namespace droveway {

// The agents that are on links. Each is carried straight to the far end, whatever it is ordered meanwhile.
class Crossings {
 public:
  struct Crossing {
    LinkId link = 0;
    Spot to;
    float height = 0;
    std::uint32_t ticks_left = 0;
    bool is_instant = false;
    bool has_begun = false;
  };

  Crossings(const Ground& ground, Tables& tables, StatusLog& log, float tick_rate)
      : ground_(ground), tables_(tables), log_(log), tick_rate_(tick_rate) {}

  // Returns false if the link is full, or closed to the agent, or a breach. The agent then has to wait.
  bool enter(Handle agent, const Connection& connection);
  // Takes an agent off its link where it is, if it is on one.
  void abandon(Handle agent);
  // Where the agent stands, or is about to. Plans start from there.
  [[nodiscard]] Spot footing(Handle agent) const {
    return tables_.traits[agent].on_link ? crossings_.at(agent).to : ground_.heights().spot_of(tables_.states[agent]);
  }

  [[nodiscard]] const std::map<Handle, Crossing>& all() const { return crossings_; }
  // The one that it waits to have broken.
  [[nodiscard]] std::optional<std::uint64_t> obstacle_before(Handle agent) const;
  // Puts a saved agent back on its link.
  void restore(Handle agent, const Crossing& crossing);

  // Before a tick's commands: hands back those that have landed, and adds them to `landed`.
  void release(std::vector<Handle>& landed);
  // For one that is about to land.
  void redirect(Handle agent, Spot to) { crossings_.at(agent).to = to; }
  // Before the back end steps.
  void carry();

 private:
  friend class Resume;

  struct Wait {
    std::uint64_t obstacle = 0;
    std::uint32_t ticks_left = 0;  // until it is taken to have gone, unless it is seen there again
  };

  void end(Handle agent);
  void wait_at(Handle agent, std::uint64_t obstacle);

  const Ground& ground_;
  Tables& tables_;
  StatusLog& log_;
  float tick_rate_;
  std::map<Handle, Crossing> crossings_;
  std::map<LinkId, std::uint32_t> loads_;
  std::map<Handle, Wait> waits_;
};

}  // namespace droveway
