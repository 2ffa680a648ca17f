#include "service/server/tokens.h"

#include <fmt/core.h>
#include <openssl/sha.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "host/input_error.h"
#include "host/levels/text_file.h"
#include "service/server/errors.h"

namespace droveway {
namespace {

using nlohmann::json;

constexpr std::array<std::string_view, 3> kRoleNames = {"observer", "writer", "admin"};
constexpr std::size_t kLeastTokenBytes = 16;

std::string digest_of(std::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return {digest.begin(), digest.end()};
}

std::string_view token_in(std::string_view authorization) {
  constexpr std::size_t kSchemeBytes = 7;
  const bool is_bearer = strcasecmp(std::string(authorization.substr(0, kSchemeBytes)).c_str(), "Bearer ") == 0;
  return is_bearer ? authorization.substr(kSchemeBytes) : "";
}

bool covers(std::string_view pattern, std::string_view id) {
  return pattern.ends_with('*') ? id.starts_with(pattern.substr(0, pattern.size() - 1)) : id == pattern;
}

// Empty unless it is text.
std::string text_of(const json& value) { return value.is_string() ? value.get<std::string>() : ""; }

}  // namespace

Tokens::Tokens(std::filesystem::path file) : file_(std::move(file)) { reload(); }

void Tokens::reload() {
  if (file_.empty()) return;
  std::map<std::string, Grant> grants;
  const auto require = [&](bool holds, std::string_view problem) {
    if (!holds) throw InputError(Refusal::kInvalidValue, fmt::format("{}: {}", file_.string(), problem));
  };
  const std::string text = read_text_file(file_);
  json entries;
  try {
    entries = json::parse(text);
  } catch (const json::parse_error& error) {  // its own message would quote the file
    const auto line = 1 + std::ranges::count(std::string_view(text).substr(0, error.byte - 1), '\n');
    require(
        false,
        fmt::format("this is not a JSON list of tokens: {}",
                    text.empty()
                        ? "it is empty"
                        : fmt::format("line {} is wrong. JSON has no comments, and no comma before a ] or }}", line)));
  }
  require(entries.is_array(), "this is not a JSON list of tokens");

  for (json& entry : entries) {
    const auto require_of_entry = [&, number = grants.size() + 1](bool holds, std::string_view problem) {
      require(holds, fmt::format("entry {} {}", number, problem));
    };
    require_of_entry(entry.is_object() && entry.size() == 3, "must have just a token, a role and worlds");
    const std::string token = text_of(entry["token"]);
    require_of_entry(
        token.size() >= kLeastTokenBytes && std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; }),
        fmt::format("needs a token of at least {} printable ASCII characters, with no spaces", kLeastTokenBytes));
    const auto* const role = std::ranges::find(kRoleNames, text_of(entry["role"]));
    require_of_entry(role != kRoleNames.end(), "needs a role of observer, writer or admin");
    Grant grant{.role = static_cast<Role>(role - kRoleNames.begin())};
    for (const json& world : entry["worlds"]) grant.worlds.push_back(text_of(world));
    require_of_entry(entry["worlds"].is_array() && !grant.worlds.empty() && std::ranges::count(grant.worlds, "") == 0,
                     R"(needs a list of worlds, such as ["match-1", "eu-*"] or ["*"])");
    require_of_entry(grants.emplace(digest_of(token), std::move(grant)).second, "repeats a token");
  }
  const std::scoped_lock lock(mutex_);
  grants_ = std::move(grants);
}

void Tokens::check(std::string_view authorization, Role role, std::optional<std::string_view> world_id) const {
  if (file_.empty()) return;
  const std::string_view token = token_in(authorization);
  if (token.empty()) throw CallError(v1::REASON_BAD_TOKEN, R"(send the metadata "authorization: Bearer TOKEN")");
  const std::string digest = digest_of(token);
  const std::scoped_lock lock(mutex_);
  const auto found = grants_.find(digest);
  if (found == grants_.end()) throw CallError(v1::REASON_BAD_TOKEN, "the token is not known");
  const Grant& grant = found->second;
  if (grant.role < role) {
    throw CallError(v1::REASON_FORBIDDEN,
                    fmt::format("this call needs the role {}", kRoleNames.at(static_cast<std::size_t>(role))));
  }
  if (world_id && std::ranges::none_of(grant.worlds, [&](const auto& pattern) { return covers(pattern, *world_id); })) {
    throw CallError(v1::REASON_FORBIDDEN, "the token is not for this world");
  }
}

}  // namespace droveway
