#pragma once

#include "droveway/v1/commands.pb.h"
#include "droveway/v1/queries.pb.h"
#include "droveway/v1/view.pb.h"
#include "droveway/v1/world.pb.h"
#include "host/levels/mesh.h"
#include "host/world/world.h"
#include "service/wire/command_batch.h"
#include "service/wire/view.h"

// Messages to host types. Only what the host types cannot express is refused here; World judges the values.
namespace droveway {

// Fills in the defaults. Throws InputError.
WorldSettings decode_world(const v1::World& world, const AdmitCells& admit = {});

// These append to `batch`. A malformed command is added as refused.
void decode_command(const v1::Command& command, CommandBatch& batch);
void decode_commands(const google::protobuf::RepeatedPtrField<v1::Command>& commands, CommandBatch& batch);

// Throws InputError.
Query decode_query(const v1::Query& query);

// No world sees a view, so its values are judged here. Throws InputError.
View decode_view(const v1::View& message);

}  // namespace droveway
