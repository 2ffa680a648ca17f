#include "service/wire/json_file.h"

#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include "host/levels/text_file.h"
#include "service/wire/json_error.h"

namespace droveway {

void parse_json_file(const std::filesystem::path& file, const std::string& json, std::uint32_t newest,
                     google::protobuf::Message& message) {
  namespace util = google::protobuf::util;
  const auto status = util::JsonStringToMessage(json, &message);
  // A newer file may well have keys that we lack. Its version is then the thing to report.
  util::JsonParseOptions lenient;
  lenient.ignore_unknown_fields = true;
  if (status.ok() || util::JsonStringToMessage(json, &message, lenient).ok()) {
    const std::uint32_t version =
        message.GetReflection()->GetUInt32(message, message.GetDescriptor()->FindFieldByName("version"));
    if (version > newest) {
      refuse_file(file, 0,
                  fmt::format("the file is version {}, and this program reads up to version {}; upgrade droveway",
                              version, newest));
    }
  }
  if (status.ok()) return;
  const JsonError error = explain_json_error(json, std::string(status.message()));
  refuse_file(file, error.line, error.message);
}

}  // namespace droveway
