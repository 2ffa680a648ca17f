#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

namespace droveway {

class Backend;
class Gpus;

// The back end cannot start, or has failed. A world whose back end has failed cannot step again.
class BackendError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Any failure of a GPU but a lack of memory. Most are sticky: every later call to it fails until the process ends.
class GpuLost : public BackendError {
 public:
  GpuLost(const std::string& message, int gpu) : BackendError(message), gpu_(gpu) {}
  [[nodiscard]] int gpu() const { return gpu_; }

 private:
  int gpu_;
};

enum class BackendKind : std::uint8_t { kAuto, kCpu, kCuda };

// How many agents the CPU handles per instruction. Every choice gives the same bits.
enum class InstructionSet : std::uint8_t { kBest, kScalar, kPortable, kAvx2, kAvx512 };

struct BackendOptions {
  BackendKind kind = BackendKind::kAuto;
  int threads = 0;  // for the CPU back end; 0 takes every core
  InstructionSet instruction_set = InstructionSet::kBest;
  int gpu_from_agents = 0;  // with kCuda: a world stays on the CPU until it first has this many agents
  Gpus* gpus = nullptr;     // with kCuda: those to choose from, or else the CPU. It must outlast the world
  int gpu = 0;              // the one to take if `gpus` is null
};

// Makes the back end for one world. `kind` must be settled: kCpu or kCuda. Throws BackendError.
std::unique_ptr<Backend> make_backend(const BackendOptions& options);

}  // namespace droveway
