#include "service/wire/parse_request.h"

#include <fmt/core.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>

#include "droveway/v1/service.pb.h"
#include "host/input_error.h"
#include "host/saves/wire_fields.h"
#include "kernels/check_in.h"
#include "service/wire/call_limits.h"
#include "service/wire/long_copy.h"
#include "service/wire/payload.h"

namespace droveway {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::internal::WireFormatLite;

WireFormatLite::WireType wire_type_of(const FieldDescriptor& field) {
  return WireFormatLite::WireTypeForFieldType(static_cast<WireFormatLite::FieldType>(field.type()));
}

class PartCounter {
 public:
  [[nodiscard]] std::size_t commands() const { return commands_; }

  // Returns whether the bytes are well formed. No request type holds itself, so the depth is bounded.
  bool count(std::string_view bytes, const Descriptor& type) {
    return for_each_field(bytes, [&](const WireField& wire) {
      const FieldDescriptor* field = type.FindFieldByNumber(wire.number);
      if (wire.is_delimited()) return count_delimited(wire.body, field);
      const bool has_its_place = field != nullptr && !field->is_repeated() && wire.type == wire_type_of(*field);
      if (!has_its_place) add(1);
      return true;
    });
  }

 private:
  bool count_delimited(std::string_view bytes, const FieldDescriptor* field) {
    add(1);
    if (field == nullptr) return true;
    // Only varints grow when they are parsed.
    if (field->is_packable() && wire_type_of(*field) == WireFormatLite::WIRETYPE_VARINT)
      add(std::ranges::count_if(bytes, [](unsigned char byte) { return byte < 0x80; }));
    if (field->message_type() == nullptr) return true;
    if (field->message_type() == command_type_ && ++commands_ > limits::kCommandsPerStep) {
      throw InputError(Refusal::kOverLimit, fmt::format("commands holds over {}", limits::kCommandsPerStep));
    }
    return count(bytes, *field->message_type());
  }

  void add(std::size_t parts) {
    constexpr std::size_t kPartsBetweenCheckIns = 1024;
    parts_ += parts;
    if (parts_ % kPartsBetweenCheckIns == 0) check_in();
    if (parts_ <= limits::kRequestParts) return;
    throw InputError(Refusal::kOverLimit,
                     fmt::format("the request has over {} nested messages and list entries", limits::kRequestParts));
  }

  const Descriptor* command_type_ = v1::Command::descriptor();
  std::size_t parts_ = 0;
  std::size_t commands_ = 0;
};

// Returns a well-formed request without its commands, which it adds to a CommandList.
std::string take_commands_from(std::string_view bytes, const Descriptor& type, std::string& list) {
  std::string rest;
  for_each_field(bytes, [&](const WireField& wire) {
    const FieldDescriptor* field = type.FindFieldByNumber(wire.number);
    const Descriptor* inner = field != nullptr && wire.is_delimited() ? field->message_type() : nullptr;
    if (inner == v1::Command::descriptor()) {
      append_command(wire.body, list);
    } else if (inner == v1::StepRequest::descriptor()) {
      const std::string step = take_commands_from(wire.body, *inner, list);
      rest += field_header(wire.number, step.size()) + step;
    } else {
      rest += wire.whole;
    }
    return true;
  });
  return rest;
}

// Gives the parser a request a piece at a time, and checks in between them.
class PausingInput final : public google::protobuf::io::ZeroCopyInputStream {
 public:
  explicit PausingInput(std::string_view bytes)
      : pieces_(bytes.data(), static_cast<int>(bytes.size()), kBytesBetweenCheckIns) {}

  bool Next(const void** data, int* size) override {
    const Uninterrupted in_protobuf;  // which is not written for exceptions
    check_in();
    return pieces_.Next(data, size);
  }
  void BackUp(int count) override { pieces_.BackUp(count); }
  bool Skip(int count) override { return pieces_.Skip(count); }
  [[nodiscard]] std::int64_t ByteCount() const override { return pieces_.ByteCount(); }

 private:
  google::protobuf::io::ArrayInputStream pieces_;
};

}  // namespace

TickCommands parse_request(std::string_view bytes, google::protobuf::Message& message) {
  if (bytes.size() > limits::kRequestBytes) {
    throw InputError(Refusal::kOverLimit, fmt::format("the request has over {} bytes", limits::kRequestBytes));
  }
  const Descriptor& type = *message.GetDescriptor();
  const auto require_readable = [&](bool is_readable) {
    if (!is_readable)
      throw InputError(Refusal::kInvalidValue, fmt::format("the request cannot be read as a {}", type.name()));
  };
  PartCounter counter;
  require_readable(counter.count(bytes, type));
  std::string list;
  std::string rest;
  if (counter.commands() > 0) {
    list.reserve(bytes.size());
    bytes = rest = take_commands_from(bytes, type, list);
  }
  PausingInput input(bytes);
  require_readable(message.ParseFromZeroCopyStream(&input));
  return TickCommands(std::move(list));
}

}  // namespace droveway
