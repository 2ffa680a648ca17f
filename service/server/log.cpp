#include "service/server/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <memory>

namespace droveway {
namespace {

void write(spdlog::level::level_enum level, std::string_view message) {
  static spdlog::logger logger("droveway", std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
  logger.log(level, spdlog::string_view_t(message));
}

}  // namespace

void log_info(std::string_view message) { write(spdlog::level::info, message); }
void log_warning(std::string_view message) { write(spdlog::level::warn, message); }
void log_error(std::string_view message) { write(spdlog::level::err, message); }

}  // namespace droveway
