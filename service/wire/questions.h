#pragma once

#include "droveway/v1/service.pb.h"
#include "host/world/world.h"

// The calls that change nothing. Each throws InputError if it is asked nothing, or too much.
namespace droveway {

v1::ExplainResponse explain_agents(const World& world, const v1::ExplainRequest& request);
v1::QueryResponse answer_queries(World& world, const v1::QueryRequest& request);

}  // namespace droveway
