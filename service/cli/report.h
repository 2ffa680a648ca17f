#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/quality/flow_meter.h"
#include "service/quality/quality_meter.h"
#include "service/viewer/figure.h"
#include "service/wire/scene_run.h"

namespace droveway {

struct Report {
  std::string backend;
  std::string backend_reason;
  RunFigures figures;
  std::optional<Quality> quality;  // none if it was not measured
  Flows flows;
};

std::vector<Figure> quality_figures(const Report& report);

// For people.
std::string as_text(const Report& report);
// A droveway.v1.Report.
std::string as_json(const Report& report);

}  // namespace droveway
