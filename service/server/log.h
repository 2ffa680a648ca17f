#pragma once

#include <string_view>

// The server's log, on standard error. Quote a client's text with "{:?}", so that it cannot forge a line.
namespace droveway {

void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace droveway
