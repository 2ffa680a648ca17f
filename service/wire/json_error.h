#pragma once

#include <string>
#include <string_view>

namespace droveway {

struct JsonError {
  int line = 0;  // 0 if it could not be found
  std::string message;
};

// Protobuf's JSON errors give no line: they quote the text round a syntax error, or name a field's path.
// This finds that place in `json`, and words the error on one line.
JsonError explain_json_error(std::string_view json, const std::string& protobuf_error);

}  // namespace droveway
