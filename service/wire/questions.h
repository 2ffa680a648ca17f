#pragma once

#include "droveway/v1/service.pb.h"
#include "host/world/world.h"

// The calls that change nothing. Each throws InputError if it is asked nothing, or too much.
namespace droveway {

// Calls its argument with the world, which nothing else may use meanwhile. A long call borrows the world many times,
// so that it can step in between.
using Lender = std::function<void(const std::function<void(World&)>&)>;

// For a world that only this thread uses.
inline Lender lend(World& world) {
  return [&world](const std::function<void(World&)>& use) { use(world); };
}

v1::ExplainResponse explain_agents(const Lender& lender, const v1::ExplainRequest& request);
v1::QueryResponse answer_queries(const Lender& lender, const v1::QueryRequest& request);

}  // namespace droveway
