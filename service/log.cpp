#include "service/log.h"

#include <fmt/format.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <memory>
#include <nlohmann/json.hpp>

namespace droveway {
namespace {

struct Log {
  spdlog::logger logger{"droveway", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()};
  LogFormat format = LogFormat::kText;
};

Log& the_log() {
  static Log& log = *new Log;  // never destroyed, since gRPC's threads may log while the process exits
  return log;
}

std::string quoted(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

void write(spdlog::level::level_enum level, std::string_view message, LogFields fields) {
  const bool json = the_log().format == LogFormat::kJson;
  std::string line = json ? "\"message\":" + quoted(message) : std::string(message);
  for (const auto& [name, value] : fields) {
    line += json ? fmt::format(",\"{}\":", name) : fmt::format(" {}=", name);
    const auto* const text = std::get_if<std::string_view>(&value);
    line += text != nullptr ? quoted(*text) : std::to_string(std::get<std::uint64_t>(value));
  }
  the_log().logger.log(level, spdlog::string_view_t(line));
}

}  // namespace

void set_log_format(LogFormat format) {
  the_log().format = format;
  the_log().logger.set_pattern(format == LogFormat::kJson ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})"
                                                          : "%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v",
                               spdlog::pattern_time_type::utc);
}

void log_info(std::string_view message, LogFields fields) { write(spdlog::level::info, message, fields); }
void log_warning(std::string_view message, LogFields fields) { write(spdlog::level::warn, message, fields); }
void log_error(std::string_view message, LogFields fields) { write(spdlog::level::err, message, fields); }

}  // namespace droveway
