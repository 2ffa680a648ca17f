#pragma once

#include <string>

#include "service/wire/scene_run.h"

namespace droveway {

struct Report {
  std::string backend;
  std::string backend_reason;
  RunFigures figures;
};

// For people.
std::string as_text(const Report& report);
// A droveway.v1.Report.
std::string as_json(const Report& report);

}  // namespace droveway
