#include "host/saves/format1/snapshot.h"

#include <algorithm>
#include <map>
#include <string>

#include "host/saves/format1/plans.h"

namespace droveway::format1 {
namespace {

namespace v2 = save::v2;

// Its lists have no other limit, and an entry takes more memory than it does bytes.
constexpr std::uint32_t kMostEntries = 1U << 24U;
constexpr int kMostShapes = 1 << 20;
constexpr int kMostGoals = 256;

void read_cells(Reader& in, bool has_layers, v2::Cells& cells) {
  cells.set_columns(in.i32());
  cells.set_rows(in.i32());
  if (has_layers) cells.set_layers(in.i32());
}

void read_map(Reader& in, v2::Map& map) {
  in.floats(4, *map.mutable_bounds());
  map.set_cell_size(in.f32());
  read_cells(in, false, *map.mutable_blocked());
  map.mutable_blocked()->set_values(std::string(in.raw_list(1)));
  in.list([&] {
    require_saved(map.obstacles_size() < kMostShapes, "the number of obstacles");
    in.shape(*map.add_obstacles());
  });
  read_cells(in, false, *map.mutable_costs());
  map.mutable_costs()->set_values(std::string(in.raw_list(1)));
  in.maybe(map, &v2::Map::set_air_bottom);
  in.maybe(map, &v2::Map::set_air_top);
  in.maybe(map, &v2::Map::set_wall_height);
  read_cells(in, true, *map.mutable_voxels());
  map.mutable_voxels()->set_values(std::string(in.raw_list(1)));
  in.floats(3 * std::uint64_t{in.u32()}, *map.mutable_triangles());
  read_cells(in, true, *map.mutable_levels());
  map.set_step_height(in.f32());
  map.set_head_room(in.f32());
  map.set_level_base(in.f32());
  map.set_level_unit(in.f32());
  map.mutable_levels()->set_values(std::string(in.raw_list(2)));
}

void read_settings(Reader& in, v2::Settings& settings) {
  settings.set_tick_rate(in.f32());
  settings.set_settle_seconds(in.f32());
  settings.set_search_nodes(in.u32());
  settings.set_field_tiles(in.u32());
  settings.set_field_cache_tiles(in.u32());
  settings.set_plain_orca(in.flag());
  settings.set_sharing(in.u8());
  read_map(in, *settings.mutable_map());
}

void read_solid(Reader& in, v2::Obstacle& obstacle) {
  in.shape(*obstacle.mutable_shape());
  in.maybe(obstacle, &v2::Obstacle::set_z);
  in.maybe(obstacle, &v2::Obstacle::set_height);
  obstacle.set_is_sphere(in.flag());
}

class Migration {
 public:
  Migration(std::string_view archive, v2::Facts& facts) : in_(archive), plans_(in_), facts_(facts) {}

  void run() {
    read_settings(in_, *facts_.mutable_settings());
    facts_.set_tick(in_.u64());
    facts_.set_state_hash(in_.u64());
    facts_.set_map_revision(in_.u64());
    in_.skip(12);  // the largest radii and speed so far
    read_agents();
    read_groups();
    in_.list([&] { read_profile(); });
    in_.list([&] { read_area(); });
    in_.list([&] { read_fixed_obstacle(); });
    in_.list([&] { read_link(); });
    plans_.skip_holders_and_congestion();
    plans_.skip_routers();
    in_.list([&] { read_moving_obstacle(); });
    in_.skip(8 + 8 + 4);  // the next order's number, a hash and the next seniority
    in_.list([&] { read_crossing(); });
    plans_.skip_fields();
    plans_.skip_routes(flies_);
    read_ignored_kinds();
    in_.skip(12);  // the count of flyers' orders, and their greatest speed and radius
    in_.list([&] { read_flyer(); });
    require_saved(facts_.flyers().agent_size() == std::ranges::count(flies_, true), "a flyer");
    plans_.skip_flyers_searches(flies_);
    in_.list([&] { read_walkers_order(); });
    for (const int size : {4, 4, 8, 4, 4}) in_.raw_list(size);  // astray, at links, to be planned, buried and leaving
    require_saved(in_.is_at_end(), "its length");
  }

 private:
  static constexpr std::uint32_t kNoAgent = ~std::uint32_t{0};

  // Reads a handle.
  std::uint32_t read_row() {
    const std::uint32_t handle = in_.u32();
    require_saved(handle < rows_.size() && rows_[handle] != kNoAgent, "an agent's row");
    return rows_[handle];
  }

  template <class Message>
  static Message& add_to(google::protobuf::RepeatedPtrField<Message>* list, std::int64_t most) {
    require_saved(list->size() < most, "the length of a list");
    return *list->Add();
  }

  // By handle, each a status and then, unless that is 0, a record. They are put in order of id.
  void read_agents() {
    constexpr std::size_t kRecordBytes = 83;
    constexpr std::size_t kIdPlace = 43;
    constexpr std::size_t kFliesPlace = 60;
    constexpr char kObstaclePlan = 3;  // its last byte, for the disc of a moving obstacle
    struct Found {
      std::uint64_t id;
      std::uint32_t handle;
      std::uint8_t status;
      std::string_view record;
    };
    std::vector<Found> found;
    in_.list([&] {
      require_saved(rows_.size() < kMostEntries, "the number of agents");
      const std::uint8_t status = in_.u8();
      const std::string_view record = in_.bytes(status != 0 ? kRecordBytes : 0);
      const bool is_agent = status != 0 && record.back() != kObstaclePlan;
      if (is_agent)
        found.push_back(
            {Reader(record.substr(kIdPlace)).u64(), static_cast<std::uint32_t>(rows_.size()), status, record});
      flies_.push_back(is_agent && record[kFliesPlace] != 0);
      rows_.push_back(kNoAgent);
    });
    in_.raw_list(4);  // the spare handles
    std::ranges::sort(found, {}, &Found::id);
    for (const Found& agent : found) {
      rows_[agent.handle] = facts_.agents().id_size();
      read_agent(Reader(agent.record), agent.status, *facts_.mutable_agents());
    }
  }

  static void read_agent(Reader in, std::uint8_t status, v2::Agents& agents) {
    require_saved(status <= v2::STATUS_STUCK, "a status");
    agents.add_status(static_cast<v2::Status>(status));
    agents.add_x(in.f32());
    agents.add_y(in.f32());
    agents.add_vx(in.f32());
    agents.add_vy(in.f32());
    in.skip(4 + 2 + 2 + 1);  // its pace, two counts of ticks and the link under it
    agents.add_floor(in.u8());
    in.skip(1);  // notes
    agents.add_facing_x(in.f32());
    agents.add_facing_y(in.f32());
    in.skip(8);  // where it last made progress
    agents.add_id(in.u64());
    in.skip(4);  // the length of its route
    agents.add_layers(in.read<std::uint16_t>());
    agents.add_avoids(in.read<std::uint16_t>());
    agents.add_priority(in.u8());
    in.skip(1);  // whether it flies
    agents.add_radius(in.f32());
    agents.add_max_speed(in.f32());
    agents.add_aim_x(in.f32());
    agents.add_aim_y(in.f32());
    agents.add_max_acceleration(in.f32());
    agents.add_faction(in.u8());
  }

  // Their count includes group 0, which is none and is left out.
  void read_groups() {
    for (std::uint32_t left = in_.u32(); left > 1; --left) {
      v2::Group& group = add_to(facts_.mutable_groups(), kMostShapes);
      group.set_name(std::string(in_.raw_list(1)));
      in_.list([&] { group.add_agents(read_row()); });
    }
  }

  void read_profile() {
    v2::Profile& profile = add_to(facts_.mutable_profiles(), kMostShapes);
    profile.set_kind(in_.u32());
    profile.set_faction(in_.u8());
    in_.maybe(profile, &v2::Profile::set_cost);
    profile.set_barred(in_.flag());
  }

  // A list for each faction. A kind may also have a profile for areas.
  void read_ignored_kinds() {
    std::map<std::pair<std::uint32_t, std::uint32_t>, v2::Profile*> known;
    for (v2::Profile& profile : *facts_.mutable_profiles()) known[{profile.faction(), profile.kind()}] = &profile;
    for (std::uint32_t faction = 0; faction < 16; ++faction) {
      in_.list([&] {
        const std::uint32_t kind = in_.u32();
        const auto found = known.find({faction, kind});
        v2::Profile& profile = found != known.end() ? *found->second : add_to(facts_.mutable_profiles(), kMostEntries);
        profile.set_faction(faction);
        profile.set_kind(kind);
        profile.set_ignored(true);
      });
    }
  }

  void read_area() {
    v2::Area& area = add_to(facts_.mutable_areas(), kMostShapes);
    area.set_id(in_.u64());
    area.set_cost(in_.f32());
    area.set_kind(in_.u32());
    in_.maybe(area, &v2::Area::set_z);
    area.set_open_to(in_.u32());
    in_.shape(*area.mutable_shape());
  }

  void read_fixed_obstacle() {
    v2::Obstacle& obstacle = add_to(facts_.mutable_obstacles(), kMostShapes);
    obstacle.set_id(in_.u64());
    obstacle.set_kind(in_.u32());
    read_solid(in_, obstacle);
  }

  void read_moving_obstacle() {
    v2::Obstacle& obstacle = add_to(facts_.mutable_obstacles(), kMostShapes);
    v2::Obstacle::Motion& motion = *obstacle.mutable_motion();
    obstacle.set_id(in_.u64());
    const float climb = in_.f32();
    obstacle.set_kind(in_.u32());
    motion.set_ground_z(in_.f32());
    read_solid(in_, obstacle);
    in_.floats(2, *motion.mutable_velocity());
    motion.add_velocity(climb);
    motion.set_still_ticks(in_.i32());
    in_.raw_list(4);  // the handles of its discs
  }

  void read_link() {
    v2::Link& link = add_to(facts_.mutable_links(), kMostShapes);
    link.set_id(in_.u64());
    in_.floats(4, *link.mutable_ends());
    link.set_width(in_.f32());
    in_.maybe(link, &v2::Link::set_cost);
    in_.maybe(link, &v2::Link::set_duration);
    link.set_capacity(in_.u32());
    link.set_one_way(in_.flag());
    link.set_off(in_.flag());
    link.set_open_to(in_.u32());
    in_.maybe(link, &v2::Link::set_from_z);
    in_.maybe(link, &v2::Link::set_to_z);
  }

  void read_crossing() {
    v2::Crossing& crossing = add_to(facts_.mutable_crossings(), facts_.agents().id_size());
    crossing.set_agent(read_row());
    crossing.set_link(in_.u64());
    in_.floats(3, *crossing.mutable_to());
    crossing.set_height(in_.f32());
    crossing.set_ticks_left(in_.u32());
    crossing.set_is_instant(in_.flag());
    in_.skip(1);  // that it has begun, as all have between ticks
  }

  void read_goals(bool are_in_air, v2::Order& order) {
    in_.list([&] { in_.goal(add_to(order.mutable_goals(), kMostGoals), are_in_air); });
  }

  void read_flyer() {
    constexpr std::uint8_t kSteerMode = 5;
    constexpr std::uint8_t kOwnOrder = 2;  // 0 is none, and 1 is that of the last flyer that had one
    const std::uint32_t row = read_row();
    const auto place = static_cast<int>(row);
    v2::Agents& agents = *facts_.mutable_agents();
    v2::Flyers& flyers = *facts_.mutable_flyers();
    flyers.add_agent(row);
    agents.set_x(place, in_.f32());
    agents.set_y(place, in_.f32());
    flyers.add_z(in_.f32());
    agents.set_vx(place, in_.f32());
    agents.set_vy(place, in_.f32());
    flyers.add_vz(in_.f32());
    agents.set_facing_x(place, in_.f32());
    agents.set_facing_y(place, in_.f32());
    flyers.add_facing_z(in_.f32());
    in_.skip(4 + 8 + 4 + 4);  // four flags, and when it tries again
    const bool is_steered = in_.u8() == kSteerMode;
    const std::int32_t seniority = in_.i32();
    agents.set_aim_x(place, in_.f32());
    agents.set_aim_y(place, in_.f32());
    flyers.add_aim_z(in_.f32());
    in_.skip(12);      // where it last made progress
    in_.raw_list(12);  // its route
    const std::uint8_t source = in_.u8();
    if (source == kOwnOrder) read_flyers_terms();
    if (source == 0 && !is_steered) return;

    // Flyers that were ordered together have one seniority, but need not be side by side here.
    v2::Order terms = is_steered ? v2::Order() : last_terms_;
    terms.set_seniority(seniority);
    v2::Order*& order = flyers_orders_[terms.SerializeAsString()];
    if (order == nullptr) order = &(add_to(facts_.mutable_orders(), agents.id_size()) = std::move(terms));
    order->add_agents(row);
  }

  // A flyer in a formation had an order of its own, to its place.
  void read_flyers_terms() {
    v2::Order& order = last_terms_ = {};
    read_goals(true, order);
    if (in_.flag()) order.set_target(read_row());
    order.set_remove_on_arrival(in_.flag());
    order.set_urgent(in_.flag());
    in_.skip(1);  // whether they gather
    order.set_homes(in_.flag());
    in_.skip(4);  // how far out
    order.set_range(in_.f32());
  }

  void read_walkers_order() {
    constexpr std::uint8_t kHomeMode = 1;
    v2::Order& order = add_to(facts_.mutable_orders(), facts_.agents().id_size());
    in_.skip(8);  // its number
    order.set_seniority(in_.i32());
    read_goals(false, order);
    order.set_remove_on_arrival(in_.flag());
    in_.skip(1);  // whether it has a field
    order.set_urgent(in_.flag());
    if (in_.flag()) {
      order.set_target(read_row());
      order.clear_goals();  // that was where the target stood
    }
    in_.skip(4);  // four flags of its plan
    order.set_planner(in_.u8());
    order.set_range(in_.f32());
    order.set_goal_has_moved(in_.flag());
    order.set_homes(in_.u8() == kHomeMode);
    plans_.skip_branches();
    const bool has_formation = in_.flag();
    for (std::uint32_t left = in_.list([&] { order.add_agents(read_row()); }); left > 0; --left) {
      if (has_formation) {
        in_.floats(2, *order.mutable_offsets());
        order.add_offsets(0);
      }
      in_.skip(4);  // its branch
    }
  }

  Reader in_;
  PlanSkipper plans_;
  v2::Facts& facts_;
  std::vector<std::uint32_t> rows_;  // by handle
  std::vector<bool> flies_;          // by handle
  v2::Order last_terms_;
  std::map<std::string, v2::Order*> flyers_orders_;  // by their terms' bytes
};

}  // namespace

void read_facts(std::string_view archive, save::v2::Facts& facts) { Migration(archive, facts).run(); }

}  // namespace droveway::format1
