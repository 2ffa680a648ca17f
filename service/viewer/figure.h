#pragma once

#include <string>

namespace droveway {

// One line of a run's summary, for people to read.
struct Figure {
  std::string name;
  std::string value;
};

}  // namespace droveway
