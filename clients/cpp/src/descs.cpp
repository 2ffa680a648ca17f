#include "clients/cpp/src/descs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "clients/cpp/src/messages.h"
#include "service/wire/call_limits.h"

// A description's layout follows from its message, by the rules in clients/generate/model.py. So no code here names a
// field, and a struct from an older header, which ends sooner, leaves the newer fields unset.
namespace droveway::client {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

template <class T>
T value_at(const void* place) {
  T value{};
  std::memcpy(static_cast<void*>(&value), place, sizeof(T));
  return value;
}

// Hands out a struct's members in order, as C lays them out.
class Members {
 public:
  explicit Members(const void* desc) : start_(static_cast<const char*>(desc)), size_(value_at<std::size_t>(desc)) {}

  // Null past the struct's end.
  const void* next(std::size_t bytes) {
    end_ = (end_ + bytes - 1) / bytes * bytes + bytes;
    return end_ <= size_ ? start_ + end_ - bytes : nullptr;
  }
  template <class T>
  T next() {
    const void* const place = next(sizeof(T));
    return place != nullptr ? value_at<T>(place) : T{};
  }
  // Once all that we know have been read.
  [[nodiscard]] bool has_more() const { return size_ >= end_ + sizeof(std::size_t); }

 private:
  const char* start_;
  std::size_t size_;
  std::size_t end_ = sizeof(std::size_t);
};

std::size_t size_of_scalar(const FieldDescriptor& field) {
  const FieldDescriptor::CppType type = field.cpp_type();
  return type == FieldDescriptor::CPPTYPE_BOOL ? 1 : type == FieldDescriptor::CPPTYPE_UINT64 ? 8 : 4;
}

// Returns the size of what it read.
std::size_t read_part(const void* place, Message& part) {
  if (auto* const point = dynamic_cast<v1::Vec3*>(&part)) {
    *point = message_of(*static_cast<const DwVec3*>(place));
    return sizeof(DwVec3);
  }
  if (auto* const shape = dynamic_cast<v1::Shape*>(&part)) {
    *shape = message_of(static_cast<const DwShape*>(place));
    return sizeof(DwShape);
  }
  if (auto* const agents = dynamic_cast<v1::Agents*>(&part)) {
    *agents = message_of(static_cast<const DwAgents*>(place));
    return sizeof(DwAgents);
  }
  read_desc(place, part);
  return value_at<std::size_t>(place);
}

// Sets the field, or adds to it, and returns the size of what it read.
std::size_t read_value(const void* place, const FieldDescriptor& field, Message& message) {
  using Fields = google::protobuf::Reflection;
  const Fields& fields = *message.GetReflection();
  const auto put = [&]<class T>(void (Fields::*set)(Message*, const FieldDescriptor*, T) const, decltype(set) add) {
    const T value = value_at<T>(place);
    if (field.is_repeated() || field.has_presence() || value != T{})
      (fields.*(field.is_repeated() ? add : set))(&message, &field, value);
    return sizeof(T);
  };
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return put(&Fields::SetBool, &Fields::AddBool);
    case FieldDescriptor::CPPTYPE_UINT32:
      return put(&Fields::SetUInt32, &Fields::AddUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return put(&Fields::SetUInt64, &Fields::AddUInt64);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return put(&Fields::SetFloat, &Fields::AddFloat);
    case FieldDescriptor::CPPTYPE_ENUM:
      return put(&Fields::SetEnumValue, &Fields::AddEnumValue);
    case FieldDescriptor::CPPTYPE_STRING:
      fields.AddString(&message, &field, text_of(value_at<const char*>(place)));
      return sizeof(const char*);
    default:
      return read_part(
          place, field.is_repeated() ? *fields.AddMessage(&message, &field) : *fields.MutableMessage(&message, &field));
  }
}

void read_member(Members& members, const FieldDescriptor& field, Message& message) {
  const bool is_text = field.cpp_type() == FieldDescriptor::CPPTYPE_STRING;
  if (!field.is_repeated() && !field.has_presence() && !is_text) {
    if (const void* const place = members.next(size_of_scalar(field))) read_value(place, field, message);
    return;
  }
  const auto* place = members.next<const char*>();
  if (field.is_repeated() || field.type() == FieldDescriptor::TYPE_BYTES) {
    const auto count = members.next<std::size_t>();
    if (count == 0) return;
    if (count > 4 * limits::kRequestBytes) throw Failure(DW_OVER_LIMIT, field.name() + " has too many entries");
    required(place, field.name().c_str());
    if (!field.is_repeated()) message.GetReflection()->SetString(&message, &field, std::string(place, count));
    for (std::size_t index = 0; field.is_repeated() && index < count; ++index)
      place += read_value(place, field, message);
  } else if (place != nullptr && is_text) {
    message.GetReflection()->SetString(&message, &field, place);
  } else if (place != nullptr) {
    read_value(place, field, message);
  }
}

}  // namespace

void read_desc(const void* desc, Message& message) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (desc == nullptr) throw Failure(DW_INVALID, fmt::format("the Dw{}Desc is null", type.name()));
  if (const auto size = value_at<std::size_t>(desc); size == 0 || size % sizeof(std::size_t) != 0)
    throw Failure(DW_INVALID, fmt::format("struct_size must be sizeof(Dw{}Desc); DW_DESC sets it", type.name()));
  std::vector<const FieldDescriptor*> fields(type.field_count());
  for (int index = 0; index < type.field_count(); ++index) fields[index] = type.field(index);
  std::ranges::sort(fields, {}, &FieldDescriptor::number);
  Members members(desc);
  for (const FieldDescriptor* const field : fields) read_member(members, *field, message);
  if (members.has_more())
    throw Failure(DW_INVALID, fmt::format("this Dw{}Desc is from a newer release than the library", type.name()));
}

}  // namespace droveway::client
