#include "kernels/cpu/stage_loops.h"

namespace droveway {

const StageSet& scalar_stages() {
  static constexpr StageSet kStages = StageLoops<float>::named("scalar");
  return kStages;
}

}  // namespace droveway
