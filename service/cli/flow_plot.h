#pragma once

#include <string>

#include "service/quality/flow_meter.h"

namespace droveway {

// An SVG of flow, density and speed over time, and of speed against density beside that of real people.
std::string flow_plot(const Flows& flows);

}  // namespace droveway
