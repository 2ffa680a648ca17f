#include "service/server/query_batch.h"

#include <fmt/core.h>

#include <bit>
#include <type_traits>

#include "host/limits.h"
#include "service/wire/decode.h"

namespace droveway {
namespace {

constexpr std::size_t kMostIds = 1'000'000;

}  // namespace

void QueryBatch::admit(const Query& query) {
  std::visit(
      [this]<class Kind>(const Kind& known) {
        if constexpr (std::is_same_v<Kind, AgentsIn>) {
          if (ids_ >= kMostIds)
            throw InputError(Refusal::kOverLimit, fmt::format("agents_in: this call already lists {} agents", ids_));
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

Answer QueryBatch::ask(const v1::Query& message) {
  try {
    const Query query = decode_query(message);
    admit(query);
    Answer answer = world_.ask(query);
    ids_ += answer.agents.size();
    return answer;
  } catch (const InputError& error) {
    return {error.refusal(), error.what()};
  }
}

}  // namespace droveway
