#include "kernels/cpu/stage_loops.h"

namespace droveway {

const StageSet* avx2_stages() {
#ifdef __AVX2__
  static constexpr StageSet kStages = StageLoops<Float8>::named("avx2");
  return __builtin_cpu_supports("avx2") ? &kStages : nullptr;
#else
  return nullptr;
#endif
}

}  // namespace droveway
