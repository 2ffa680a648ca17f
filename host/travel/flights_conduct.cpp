// What a flyer does besides carrying out its order.

#include <algorithm>

#include "host/model/agent_rows.h"
#include "host/travel/flights.h"

namespace droveway {

void Flights::apply_conduct(const Flyer& flyer, Course& course) const {
  const Conduct& conduct = tables_.conducts[flyer.agent];
  course.turn_rate = conduct.turn_rate;
  course.moves_forward = conduct.moves_forward;
  if (conduct.faces_on_the_way || has_settled(tables_.status_of(flyer.agent))) course.gaze = raised(conduct.facing, 0);
  if (conduct.faced != kNobody) course.gaze = middle_of(conduct.faced) - middle_of(flyer.agent);

  const Reaction& reaction = tables_.reactions[flyer.agent];
  if (reaction.shove_ticks == 0) return;
  course.shove = raised(reaction.shove, flyer.shove_up) * static_cast<float>(reaction.shove_ticks);
  course.max_speed += length(course.shove);
}

void Flights::react(const Flyer& flyer) {
  if (tables_.reactions[flyer.agent].shove_ticks > 0) --tables_.reactions.edit(flyer.agent).shove_ticks;
}

void Flights::add_regarded(std::vector<Handle>& agents) const {
  if (!tables_.has_conducts()) return;
  for (const Flyer& flyer : flyers_) {
    agents.push_back(flyer.agent);
    if (const Handle faced = tables_.conducts[flyer.agent].faced; faced != kNobody) agents.push_back(faced);
  }
}

}  // namespace droveway
