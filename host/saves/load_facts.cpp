#include <algorithm>
#include <utility>

#include "host/limits.h"
#include "host/model/checks.h"
#include "host/saves/facts.h"
#include "host/saves/load_map_facts.h"
#include "host/saves/values.h"

namespace droveway {
namespace {

// These enums are saved by their numbers.
static_assert(static_cast<int>(Status::kIdle) == saved::STATUS_IDLE &&
              static_cast<int>(Status::kStuck) == saved::STATUS_STUCK && static_cast<int>(Planner::kAStar) == 2 &&
              static_cast<int>(Sharing::kProgressive) == 2);

class AgentLoader {
 public:
  AgentLoader(const saved::Facts& facts, std::span<const Handle> handles, WorldParts& world)
      : facts_(facts), agents_(facts.agents()), handles_(handles), world_(world), aim_z_(handles.size()) {}

  void load() {
    check_columns();
    for (int row = 0; row < agents_.id_size(); ++row) load_body(row);
    for (int index = 0; index < facts_.flyers().agent_size(); ++index) load_flyer(index);
    allow_for_walkers();
    require_saved(std::cmp_less_equal(facts_.groups_size(), limits::kGroups), "the number of groups");
    for (const saved::Group& group : facts_.groups()) {
      require_saved(group.name().size() <= limits::kGroupNameBytes &&
                        world_.roster.restore_group(group.name(), handles_of(group.agents())),
                    "a group");
    }
    for (const saved::Crossing& crossing : facts_.crossings()) load_crossing(crossing);
    for (const saved::Order& order : facts_.orders()) load_order(order);
    for (int row = 0; row < agents_.id_size(); ++row) load_standing(row);
    std::ranges::sort(world_.leaving);
    world_.log.take_statuses_as_reported();
    if (world_.sky.is_built()) world_.sky.airspace().forget_edits();
  }

 private:
  void check_columns() const {
    for (const int size :
         {agents_.radius_size(), agents_.max_speed_size(), agents_.max_acceleration_size(), agents_.layers_size(),
          agents_.avoids_size(), agents_.priority_size(), agents_.faction_size(), agents_.status_size(),
          agents_.x_size(), agents_.y_size(), agents_.floor_size(), agents_.vx_size(), agents_.vy_size(),
          agents_.facing_x_size(), agents_.facing_y_size(), agents_.aim_x_size(), agents_.aim_y_size()})
      require_saved(size == agents_.id_size(), "the length of a column");
    const saved::Flyers& flyers = facts_.flyers();
    for (const int size : {flyers.z_size(), flyers.vz_size(), flyers.facing_z_size(), flyers.aim_z_size()})
      require_saved(size == flyers.agent_size(), "the length of a column");
    require_saved(std::ranges::adjacent_find(agents_.id(), std::greater_equal()) == agents_.id().end(),
                  "an agent's id");
  }

  [[nodiscard]] Handle handle_of(std::uint32_t row) const {
    require_saved(row < handles_.size(), "an agent's row");
    return handles_[row];
  }

  [[nodiscard]] std::vector<Handle> handles_of(const google::protobuf::RepeatedField<std::uint32_t>& rows) const {
    std::vector<Handle> handles;
    handles.reserve(rows.size());
    for (const std::uint32_t row : rows) handles.push_back(handle_of(row));
    return handles;
  }

  [[nodiscard]] Status status_of(std::uint32_t row) const {
    const int status = agents_.status(static_cast<int>(row));
    require_saved(status >= saved::STATUS_IDLE && status <= saved::Status_MAX, "a status");
    return static_cast<Status>(status);
  }

  static Vec2 vector_of(float x, float y, float most, std::string_view what) {
    return {saved_within(x, most, what), saved_within(y, most, what)};
  }

  void load_body(int row) {
    check_radius("the snapshot's radius", agents_.radius(row), world_.cell_size());
    check_speed("the snapshot's max_speed", agents_.max_speed(row), world_.cell_size(), world_.settings.tick_rate);
    const Manner manner{agents_.priority(row), agents_.max_acceleration(row), agents_.layers(row), agents_.avoids(row),
                        agents_.faction(row)};
    check_manner("the snapshot's agent", manner);
    AgentTraits traits{.id = agents_.id(row), .radius = agents_.radius(row), .max_speed = agents_.max_speed(row)};
    set_manner(traits, manner);
    const Handle agent = handles_[row];
    world_.roster.restore_agent(agent, traits);

    AgentState& state = world_.tables.states.edit(agent);
    state.position = vector_of(agents_.x(row), agents_.y(row), limits::kSavedCoordinate, "a position");
    state.velocity = vector_of(agents_.vx(row), agents_.vy(row), Roster::kFastestBody, "a velocity");
    require_saved(std::cmp_less(agents_.floor(row), world_.ground.grid().floors), "a floor");
    state.floor = static_cast<std::uint8_t>(agents_.floor(row));
    world_.tables.facings.edit(agent) = {vector_of(agents_.facing_x(row), agents_.facing_y(row), 2, "a facing")};
    world_.tables.marks.edit(agent) = {state.position};
  }

  void load_flyer(int index) {
    const saved::Flyers& flyers = facts_.flyers();
    const Handle agent = handle_of(flyers.agent(index));
    require_saved(!world_.tables.traits[agent].flies, "a flyer");
    const AgentState& state = world_.tables.states[agent];
    aim_z_[flyers.agent(index)] = saved_within(flyers.aim_z(index), Roster::kFastestBody, "an agent's aim");
    world_.flights.add(
        agent, {raised(state.position, saved_within(flyers.z(index), limits::kSavedCoordinate, "a position")),
                raised(state.velocity, saved_within(flyers.vz(index), Roster::kFastestBody, "a velocity")),
                raised(world_.tables.facings[agent].direction, saved_within(flyers.facing_z(index), 2, "a facing"))});
  }

  void allow_for_walkers() {
    float radius = 0;
    float speed = 0;
    for (const Handle agent : handles_) {
      const AgentTraits& traits = world_.tables.traits[agent];
      if (traits.flies) continue;
      radius = std::max(radius, traits.radius);
      speed = std::max(speed, traits.max_speed);
      world_.stages.count_walkers(traits.radius, 1);
    }
    world_.stages.allow_for(radius, speed);
  }

  void load_crossing(const saved::Crossing& message) {
    const Handle agent = handle_of(message.agent());
    const AgentTraits& traits = world_.tables.traits[agent];
    require_saved(!traits.flies && !traits.on_link && message.to_size() == 3, "a crossing");
    const Spot to({message.to(0), message.to(1)}, saved_within(message.to(2), kHuge, "a crossing"));
    check_point("the snapshot's crossing", to);
    world_.crossings.restore(agent, {message.link(), to, saved_within(message.height(), kHuge, "a crossing"),
                                     message.ticks_left(), message.is_instant(), true});
  }

  void load_order(const saved::Order& message) {
    Order order{.range = message.range(),
                .planner = static_cast<Planner>(message.planner()),
                .remove_on_arrival = message.remove_on_arrival(),
                .is_urgent = message.urgent(),
                .homes = message.homes(),
                .goal_has_moved = message.goal_has_moved(),
                .agents = handles_of(message.agents()),
                .seniority = message.seniority()};
    const auto& offsets = message.offsets();
    require_saved(!order.agents.empty() && order.seniority >= 0 && order.seniority <= kMostSeniority &&
                      order.range >= 0 && order.range <= limits::kCoordinate &&
                      message.planner() <= static_cast<std::uint32_t>(Planner::kAStar) &&
                      message.goals_size() <= (message.has_target() ? 0 : limits::kGoals) &&
                      (offsets.empty() || (offsets.size() == 3 * message.agents_size() && message.goals_size() == 1)),
                  "an order");
    const bool flies = world_.tables.traits[order.agents[0]].flies;
    if (message.has_target()) order.target = handle_of(message.target());
    for (const saved::Goal& goal : message.goals()) {
      order.goals.push_back({read_shape(goal.shape()), {goal.low(), goal.high()}, goal.is_sphere()});
      check_saved_zone(order.goals.back(), flies);
    }
    for (const float part : offsets) saved_within(part, limits::kSavedCoordinate, "a formation");
    for (int index = 0; index < message.agents_size(); ++index) {
      const Handle agent = order.agents[index];
      const Status status = status_of(message.agents(index));
      const bool needs_none = status == Status::kIdle || status == Status::kHolding || status == Status::kDriven;
      // Each is idle until it has an order, so none can be in two.
      require_saved(world_.tables.traits[agent].flies == flies && world_.tables.states[agent].status == Status::kIdle &&
                        (order.has_goal() ? !needs_none : status == Status::kMoving),
                    "an order");
      world_.tables.states.edit(agent).status = status;
      if (!offsets.empty()) order.offsets[agent] = {offsets[3 * index], offsets[3 * index + 1], offsets[3 * index + 2]};
    }
    world_.orders.restore(std::move(order));
  }

  // What it does besides following a goal.
  void load_standing(int row) {
    const Handle agent = handles_[row];
    const Status status = status_of(row);
    const Order* order = world_.orders.order_of(agent);
    const bool flies = world_.tables.traits[agent].flies;
    const Vec2 aim = vector_of(agents_.aim_x(row), agents_.aim_y(row), Roster::kFastestBody, "an agent's aim");
    if (status == Status::kHolding) world_.orders.hold({&agent, 1});
    if (status == Status::kDriven) world_.orders.drive({&agent, 1}, raised(aim, aim_z_[row]));
    if (status == Status::kDriven && !flies) world_.stages.allow_for(0, length(aim));
    if (order != nullptr && !order->has_goal()) world_.orders.set_velocity(agent, raised(aim, aim_z_[row]));
    require_saved(world_.tables.states[agent].status == status, "a status");
    if (order == nullptr || !order->has_goal()) return;
    if (world_.orders.is_leaving(agent)) world_.leaving.push_back(agent);
    if (flies) return;
    const bool is_at_rest = status == Status::kArrived || status == Status::kUnreachable;
    world_.tables.traits.edit(agent).aim = is_at_rest ? aim : world_.tables.states[agent].position;
    if (status == Status::kPartial || status == Status::kUnreachable)
      world_.walkers.planning().note_told_unreachable(agent);
  }

  const saved::Facts& facts_;
  const saved::Agents& agents_;
  std::span<const Handle> handles_;
  WorldParts& world_;
  std::vector<float> aim_z_;  // by row
};

}  // namespace

void load_facts(const saved::Facts& facts, std::span<const Handle> handles, WorldParts& world) {
  world.result.tick = facts.tick();
  world.result.state_hash = facts.state_hash();
  world.result.map_revision = facts.map_revision();
  load_map_facts(facts, world);
  AgentLoader(facts, handles, world).load();
}

}  // namespace droveway
