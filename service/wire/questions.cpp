#include "service/wire/questions.h"

#include <fmt/core.h>

#include <bit>
#include <chrono>
#include <set>
#include <type_traits>
#include <utility>

#include "host/limits.h"
#include "kernels/check_in.h"
#include "service/wire/call_limits.h"
#include "service/wire/decode.h"
#include "service/wire/encode.h"

namespace droveway {
namespace {

constexpr std::size_t kMostIds = 1'000'000;

// The queries of one call. It refuses those that would make the call hold its world for long, or its reply huge.
class QueryBatch {
 public:
  Answer ask(World& world, const v1::Query& message);

 private:
  void admit(const Query& query);

  std::set<std::pair<std::uint32_t, std::uint32_t>> askers_;  // the radius's bits, and the faction
  std::size_t ids_ = 0;
};

void QueryBatch::admit(const Query& query) {
  std::visit(
      [this]<class Kind>(const Kind& known) {
        if constexpr (std::is_same_v<Kind, AgentsIn> || std::is_same_v<Kind, NearestAgents>) {
          if (ids_ >= kMostIds)
            throw InputError(Refusal::kOverLimit,
                             fmt::format("{}: this call already lists {} agents",
                                         std::is_same_v<Kind, AgentsIn> ? "agents_in" : "nearest_agents", ids_));
        } else if constexpr (!std::is_same_v<Kind, Raycast>) {
          const std::pair asker(std::bit_cast<std::uint32_t>(known.asker.radius), known.asker.faction);
          if (askers_.size() == limits::kAskers && !askers_.contains(asker)) {
            throw InputError(Refusal::kOverLimit,
                             fmt::format("asker: one call may name {} different ones", limits::kAskers));
          }
          askers_.insert(asker);
        }
      },
      query);
}

Answer QueryBatch::ask(World& world, const v1::Query& message) {
  try {
    const Query query = decode_query(message);
    admit(query);
    Answer answer = world.ask(query);
    ids_ += answer.agents.size();
    return answer;
  } catch (const InputError& error) {
    return {error.refusal(), error.what()};
  }
}

void check_count(std::string_view field, std::size_t count, std::size_t most, std::string_view things) {
  if (count == 0 || count > most) {
    throw InputError(count == 0 ? Refusal::kInvalidValue : Refusal::kOverLimit,
                     fmt::format("{} must hold from 1 to {} {}, not {}", field, most, things, count));
  }
}

// An agent can leave between a step and the question, so an unknown one does not fail the call.
v1::Explanation explain_agent(const Inspector& inspector, AgentId agent) {
  try {
    return encode_explanation(agent, inspector.explain(agent));
  } catch (const InputError&) {
    v1::Explanation unknown;
    unknown.set_agent_id(agent);
    unknown.set_cause(v1::CAUSE_UNKNOWN_AGENT);
    unknown.set_text(fmt::format("There is no agent {}.", agent));
    return unknown;
  }
}

// Calls answer(world, index) for each index, and gives the world back whenever it has had it for a while.
template <class Reply, class AnswerOne>
void answer_in_turns(const Lender& lender, int count, Reply& reply, const AnswerOne& answer) {
  constexpr std::chrono::milliseconds kTurn{20};
  for (int index = 0; index < count;) {
    lender([&](World& world) {
      if (index > 0 && reply.tick() != world.tick()) reply.set_spans_ticks(true);
      reply.set_tick(world.tick());
      const auto end = std::chrono::steady_clock::now() + kTurn;
      do {
        check_in();
        answer(world, index);
      } while (++index < count && std::chrono::steady_clock::now() < end);
    });
  }
}

}  // namespace

v1::ExplainResponse explain_agents(const Lender& lender, const v1::ExplainRequest& request) {
  check_count("agent_ids", request.agent_ids_size(), limits::kExplainedPerCall, "ids");
  v1::ExplainResponse reply;
  answer_in_turns(lender, request.agent_ids_size(), reply, [&](const World& world, int index) {
    *reply.add_explanations() = explain_agent(world.inspector(), request.agent_ids(index));
  });
  return reply;
}

v1::QueryResponse answer_queries(const Lender& lender, const v1::QueryRequest& request) {
  check_count("queries", request.queries_size(), limits::kQueriesPerCall, "queries");
  v1::QueryResponse reply;
  QueryBatch batch;
  answer_in_turns(lender, request.queries_size(), reply, [&](World& world, int index) {
    reply.set_map_revision(world.map_revision());
    *reply.add_answers() = encode_answer(batch.ask(world, request.queries(index)));
  });
  return reply;
}

}  // namespace droveway
