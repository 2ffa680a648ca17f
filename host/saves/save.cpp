#include "host/saves/save.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.h>

#include <numeric>

#include "host/limits.h"
#include "host/model/checks.h"
#include "host/saves/envelope.h"
#include "host/saves/facts.h"
#include "host/saves/format1/snapshot.h"
#include "host/saves/resume/resume.h"
#include "host/saves/values.h"
#include "host/saves/wire_fields.h"
#include "kernels/check_in.h"

namespace droveway {
namespace {

// Two bytes of a message can become a hundred in memory, so its parts are counted before it is parsed.
// Returns whether the bytes are well formed.
bool count_parts(std::string_view bytes, const google::protobuf::Descriptor& type, std::size_t& parts) {
  return for_each_field(bytes, [&](const WireField& wire) {
    const google::protobuf::FieldDescriptor* field = type.FindFieldByNumber(wire.number);
    if (field != nullptr && field->message_type() == nullptr) return true;
    check_in();
    if (++parts > limits::kSnapshotParts) {
      throw InputError(Refusal::kOverLimit,
                       fmt::format("the snapshot has over {} parts, which is the limit", limits::kSnapshotParts));
    }
    return field == nullptr || count_parts(wire.body, *field->message_type(), parts);
  });
}

// Protobuf's own limit is a byte under ours.
void check_message_size(std::size_t bytes) { check_snapshot_size(bytes + 1); }

void check_parts(std::string_view bytes) {
  check_message_size(bytes.size());
  std::size_t parts = 0;
  require_saved(count_parts(bytes, *saved::Save::descriptor(), parts), "its length");
}

saved::Save unpack(std::string_view snapshot, const SnapshotHeader& header) {
  const std::string bytes = unseal_snapshot(snapshot);
  saved::Save save;
  if (header.version == 1) {
    format1::read_facts(bytes, *save.mutable_facts());
    return save;
  }
  check_parts(bytes);
  check_in();
  require_saved(save.ParseFromString(bytes), "its length");
  return save;
}

// All but the agents.
void write_facts(const WorldParts& world, saved::Facts& facts) {
  write_settings(world, *facts.mutable_settings());
  facts.set_tick(world.result.tick);
  facts.set_state_hash(world.result.state_hash);
  facts.set_map_revision(world.result.map_revision);
  write_ground(world, facts);
  write_orders(world, facts);
}

void load_facts(const saved::Facts& facts, const SavedRows& rows, WorldParts& world) {
  world.result.tick = facts.tick();
  world.result.state_hash = facts.state_hash();
  world.result.map_revision = facts.map_revision();
  load_ground(facts, world);
  load_agents(facts, rows, world);
  load_orders(facts, rows, world);
  load_conducts(facts, rows, world);
  world.stages.serve_walkers();
  world.log.take_statuses_as_reported();
  if (world.sky.is_built()) world.sky.airspace().forget_edits();
}

std::unique_ptr<WorldParts> load(const saved::Save& save, bool has_our_rules, const BackendOptions& backend,
                                 const std::function<void(const WorldSettings&)>& admit) {
  const saved::Facts& facts = save.facts();
  const WorldSettings settings = read_settings(facts.settings());
  check_settings(settings);
  if (admit) admit(settings);
  auto world = std::make_unique<WorldParts>(settings, backend);

  const auto agent_count = static_cast<std::uint32_t>(facts.agents().id_size());
  require_saved(agent_count <= limits::kAgents, "the number of agents");
  if (has_our_rules) {
    Resume resume(*world, save.resume());
    load_facts(facts, {resume.read_rows(agent_count)}, *world);
    resume.read_plans();
  } else {
    std::vector<Handle> handles(agent_count);
    std::iota(handles.begin(), handles.end(), 0);
    world->roster.restore_rows(agent_count, {});
    load_facts(facts, {handles}, *world);
    for (const Handle agent : handles) world->placement.check(agent);  // the rules for who fits may have changed
    world->ground.place_holders(world->ground.grid().tile_count());
    world->routers.update();
  }
  if (world->result.tick > 0) world->routers.forget_edits();
  return world;
}

}  // namespace

std::function<std::string()> begin_save(WorldParts& world) {
  struct Begun {
    BulkCopy copy;
    std::uint32_t agent_count = 0;
    saved::Save save;
    std::function<void(const Bulk&, saved::Facts&)> finish_facts;
    std::function<std::string(const Bulk&)> finish_resume;
  };
  world.roster.publish();
  const auto begun = std::make_shared<Begun>(Begun{world.backend->copy_bulk(), world.roster.count()});
  write_facts(world, *begun->save.mutable_facts());
  begun->finish_facts = write_agents(world, *begun->save.mutable_facts());
  begun->finish_resume = Resume::write(world);

  return [begun] {
    saved::Save save = std::move(begun->save);
    {
      const Begun parts = std::move(*begun);  // so that the copy is freed before the bytes are made
      Bulk bulk = parts.copy();
      bulk.by_id = bulk.by_id.first(parts.agent_count);
      parts.finish_facts(bulk, *save.mutable_facts());
      save.set_resume(parts.finish_resume(bulk));
    }
    check_message_size(save.ByteSizeLong());
    std::string bytes = save.SerializeAsString();
    check_parts(bytes);  // what is saved can be loaded
    return bytes;
  };
}

std::unique_ptr<WorldParts> read_own_save(std::string_view bytes, const BackendOptions& backend) {
  saved::Save save;
  require_saved(save.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())), "its length");
  return load(save, true, backend, {});
}

std::unique_ptr<WorldParts> read_snapshot(std::string_view snapshot, const BackendOptions& backend,
                                          const std::function<void(const WorldSettings&)>& admit) {
  const SnapshotHeader header = read_snapshot_header(snapshot);
  return load(unpack(snapshot, header), header.version > 1 && header.simulation_version == kSimulationVersion, backend,
              admit);
}

}  // namespace droveway
