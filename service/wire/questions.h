#pragma once

#include "droveway/v1/service.pb.h"
#include "host/world/world.h"

// The calls that change nothing. Each throws InputError if it is asked nothing, or too much.
namespace droveway {

// It calls `check_wanted` now and then, which may throw to stop it.
v1::ExplainResponse explain_agents(
    const World& world, const v1::ExplainRequest& request, const std::function<void()>& check_wanted = [] {});
v1::QueryResponse answer_queries(World& world, const v1::QueryRequest& request);

}  // namespace droveway
