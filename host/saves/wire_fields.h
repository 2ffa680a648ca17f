#pragma once

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <cstdint>
#include <string_view>

namespace droveway {

// One field of a protobuf message, as it lies in the message's bytes.
struct WireField {
  using Format = google::protobuf::internal::WireFormatLite;

  int number;
  Format::WireType type;
  std::string_view whole;  // with its tag
  std::string_view body;   // what follows its length, if it is delimited

  [[nodiscard]] bool is_delimited() const { return type == Format::WIRETYPE_LENGTH_DELIMITED; }
};

// Visits a message's own fields without parsing them. Returns false as soon as the bytes turn out to be ill formed,
// or `visit` returns false. Groups count as ill formed: they are no part of proto3, and would hide their fields.
template <class Visit>
bool for_each_field(std::string_view bytes, const Visit& visit) {
  using Format = WireField::Format;
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                               static_cast<int>(bytes.size()));
  while (input.CurrentPosition() < std::ssize(bytes)) {
    const int start = input.CurrentPosition();
    const std::uint32_t tag = input.ReadTag();
    WireField field{Format::GetTagFieldNumber(tag), Format::GetTagWireType(tag), {}, {}};
    if (field.is_delimited()) {
      int size = 0;
      if (!input.ReadVarintSizeAsInt(&size) || !input.Skip(size)) return false;
      field.body = bytes.substr(input.CurrentPosition() - size, size);
    } else if (tag == 0 || field.type == Format::WIRETYPE_START_GROUP || !Format::SkipField(&input, tag)) {
      return false;
    }
    field.whole = bytes.substr(start, input.CurrentPosition() - start);
    if (!visit(field)) return false;
  }
  return true;
}

}  // namespace droveway
