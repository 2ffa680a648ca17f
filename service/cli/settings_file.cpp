#include "service/cli/settings_file.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include "host/input_error.h"
#include "host/levels/text_file.h"

namespace droveway {
namespace {

[[noreturn]] void refuse(const std::string& place, std::string_view problem) {
  throw InputError(Refusal::kInvalidValue, fmt::format("{}: {}", place, problem));
}

std::string text_of(const toml::node& value, const std::string& place) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* whole = value.as_integer()) return fmt::to_string(whole->get());
  if (const auto* real = value.as_floating_point()) return fmt::to_string(real->get());
  if (const auto* flag = value.as_boolean()) return fmt::to_string(flag->get());
  refuse(place, "a setting is text in quotes, a number, true or false, and is in no table");
}

}  // namespace

std::vector<Setting> read_settings_file(const std::string& file) {
  const auto place_of = [&](const toml::source_region& source) {
    return fmt::format("{}:{}", file, source.begin.line);
  };
  std::vector<Setting> settings;
  try {
    const toml::table table = toml::parse(read_text_file(file));
    for (const auto& [key, value] : table) {
      const std::string place = place_of(key.source());
      settings.push_back({std::string(key.str()), text_of(value, place), place});
    }
  } catch (const toml::parse_error& error) {
    refuse(place_of(error.source()), fmt::format("this is not TOML. {}", error.description()));
  }
  return settings;
}

}  // namespace droveway
