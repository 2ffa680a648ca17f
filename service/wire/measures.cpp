#include "service/wire/measures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "droveway/v1/scene.pb.h"
#include "host/input_error.h"
#include "host/model/checks.h"
#include "host/shape_math.h"
#include "service/wire/geometry.h"

namespace droveway {
namespace {

[[noreturn]] void refuse_measure(std::string_view field, std::string_view fault) {
  throw InputError(Refusal::kInvalidValue, fmt::format("{} {}", field, fault));
}

template <class Messages>
void check_names(std::string_view field, const Messages& messages) {
  constexpr int kMost = 64;
  constexpr std::size_t kNameBytes = 256;
  if (messages.size() > kMost) refuse_measure(field, fmt::format("may have at most {} entries", kMost));
  std::set<std::string_view> names;
  for (const auto& message : messages) {
    const std::string& name = message.name();
    const bool has_control = std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c == 0x7f; });
    if (name.empty() || name.size() > kNameBytes || has_control) {
      refuse_measure(fmt::format("{}[{}].name", field, names.size()),
                     fmt::format("must have from 1 to {} bytes, and no control characters", kNameBytes));
    }
    if (!names.insert(name).second) refuse_measure(field, fmt::format("has the name {:?} twice", name));
  }
}

Measures::Line decode_line(const v1::MeasuredLine& message, const std::string& field) {
  Measures::Line line{message.name(), decode_point(message.from()), decode_point(message.to()), z_of(message.from())};
  check_point(field + ".from", line.from, line.z);
  check_point(field + ".to", line.to);
  if (!message.has_from() || !message.has_to() || length(line.to - line.from) == 0)
    refuse_measure(field, "needs a from and a to that differ");
  return line;
}

Measures::Region decode_region(const v1::MeasuredArea& message, const std::string& field) {
  Measures::Region area{message.name(), decode_shape(message.shape(), field), z_of(message.shape())};
  check_area(field, area.shape, area.z);
  if (area_of(area.shape) == 0) refuse_measure(field, "must enclose some area");
  return area;
}

}  // namespace

Measures decode_measures(const v1::Measures& message) {
  Measures measures;
  if (!std::isfinite(message.sample_seconds()) || message.sample_seconds() < 0)
    refuse_measure("measures.sample_seconds", "must be finite and not negative");
  if (message.sample_seconds() > 0) measures.sample_seconds = message.sample_seconds();
  check_names("measures.lines", message.lines());
  check_names("measures.areas", message.areas());
  for (const v1::MeasuredLine& line : message.lines())
    measures.lines.push_back(decode_line(line, fmt::format("measures.lines[{}]", measures.lines.size())));
  for (const v1::MeasuredArea& area : message.areas())
    measures.areas.push_back(decode_region(area, fmt::format("measures.areas[{}].shape", measures.areas.size())));
  return measures;
}

}  // namespace droveway
