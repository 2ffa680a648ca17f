#pragma once

#include <cstdint>
#include <string_view>

#include "droveway/save/v2/save.pb.h"
#include "host/saves/values.h"

namespace droveway::format1 {

// Reads the values of a format 1 archive, which lie end to end, little-endian and with no padding. A flag or an enum is
// a byte. An optional value follows a flag. A list follows its count, of four bytes. Every call throws InputError.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : unread_(bytes) {}

  [[nodiscard]] bool is_at_end() const { return unread_.empty(); }

  std::string_view bytes(std::uint64_t count) {
    require_saved(count <= unread_.size(), "its length");
    const std::string_view taken = unread_.substr(0, count);
    unread_.remove_prefix(count);
    return taken;
  }
  void skip(std::uint64_t count) { bytes(count); }

  template <class Number>
  Number read() {
    Number number{};
    bytes(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }
  std::uint8_t u8() { return read<std::uint8_t>(); }
  std::uint32_t u32() { return read<std::uint32_t>(); }
  std::uint64_t u64() { return read<std::uint64_t>(); }
  std::int32_t i32() { return read<std::int32_t>(); }
  float f32() { return read<float>(); }
  bool flag() { return u8() != 0; }
  void floats(std::uint64_t count, google::protobuf::RepeatedField<float>& numbers) {
    for (; count > 0; --count) numbers.Add(f32());
  }

  // Reads an optional float into a message's field.
  template <class Message>
  void maybe(Message& message, void (Message::*set)(float)) {
    if (flag()) (message.*set)(f32());
  }
  void skip_maybe(std::uint64_t size) { skip(flag() ? size : 0); }

  // Calls `each` to read each entry, and returns their count.
  template <class Each>
  std::uint32_t list(const Each& each) {
    const std::uint32_t count = u32();
    for (std::uint32_t index = 0; index < count; ++index) each();
    return count;
  }
  // Of entries that all have this size.
  std::string_view raw_list(std::uint64_t size) { return bytes(u32() * size); }

  // Its kind, and then a point, two corners, a centre and a radius, or a list of points.
  void shape(save::v2::Shape& message) {
    const std::uint8_t kind = u8();
    require_saved(kind <= 3, "a kind of shape");
    message.set_kind(static_cast<save::v2::ShapeKind>(kind + 1));
    constexpr int kNumbers[] = {2, 4, 3};
    floats(kind < 3 ? kNumbers[kind] : 2 * std::uint64_t{u32()}, *message.mutable_numbers());
  }

  // A shape and two heights. Those of flyers have a flag too, for a sphere.
  void goal(save::v2::Goal& message, bool is_in_air) {
    shape(*message.mutable_shape());
    message.set_low(f32());
    message.set_high(f32());
    if (is_in_air) message.set_is_sphere(flag());
  }

 private:
  std::string_view unread_;
};

}  // namespace droveway::format1
