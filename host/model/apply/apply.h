#pragma once

#include "host/parts/world_parts.h"

// Each command changes the facts, and tells the plans. It checks everything before it changes anything, and throws
// InputError.
namespace droveway {

// In map_commands.cpp.
void apply_command(WorldParts& world, const AddObstacle& command);
void apply_command(WorldParts& world, const MoveObstacle& command);
void apply_command(WorldParts& world, const RemoveObstacle& command);
void apply_command(WorldParts& world, const SetArea& command);
void apply_command(WorldParts& world, const RemoveArea& command);
void apply_command(WorldParts& world, const SetProfile& command);
void apply_command(WorldParts& world, const SetLink& command);
void apply_command(WorldParts& world, const SwitchLink& command);
void apply_command(WorldParts& world, const RemoveLink& command);

// In agent_commands.cpp.
void apply_command(WorldParts& world, const Spawn& command);
void apply_command(WorldParts& world, const Change& command);
void apply_command(WorldParts& world, const Teleport& command);
void apply_command(WorldParts& world, const Despawn& command);

// In move_command.cpp. It notes a snapped goal in the last of the tick's results.
void apply_command(WorldParts& world, const Move& command);

// In order_commands.cpp.
void apply_command(WorldParts& world, const Follow& command);
void apply_command(WorldParts& world, const Stop& command);
void apply_command(WorldParts& world, const Hold& command);
void apply_command(WorldParts& world, const Drive& command);
void apply_command(WorldParts& world, const Steer& command);
void apply_command(WorldParts& world, const MoveEach& command);
void apply_command(WorldParts& world, const DriveEach& command);
void apply_command(WorldParts& world, const SteerEach& command);

// In conduct_commands.cpp.
void apply_command(WorldParts& world, const SetRelation& command);
void apply_command(WorldParts& world, const Engage& command);
void apply_command(WorldParts& world, const Face& command);
void apply_command(WorldParts& world, const Push& command);
void apply_command(WorldParts& world, const Blast& command);

}  // namespace droveway
