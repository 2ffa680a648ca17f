#include "kernels/cpu/stage_loops.h"

namespace droveway {

const StageSet& portable_stages() {
  static constexpr StageSet kStages = StageLoops<Float4>::named("portable");
  return kStages;
}

}  // namespace droveway
