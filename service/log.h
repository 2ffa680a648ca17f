#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <variant>

// The server's log, on standard error. A message is fixed text. What varies goes in fields, which are escaped, so that
// a client cannot forge a line.
namespace droveway {

enum class LogFormat : std::uint8_t { kText, kJson };

// Before any thread logs.
void set_log_format(LogFormat format);

using LogFields = std::initializer_list<std::pair<std::string_view, std::variant<std::string_view, std::uint64_t>>>;

void log_info(std::string_view message, LogFields fields = {});
void log_warning(std::string_view message, LogFields fields = {});
void log_error(std::string_view message, LogFields fields = {});

}  // namespace droveway
