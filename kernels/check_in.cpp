#include "kernels/check_in.h"

#include <utility>

namespace droveway {
namespace {

thread_local Overseer* overseer = nullptr;
thread_local int uninterrupted = 0;

}  // namespace

Overseer::Overseer() : outer_(std::exchange(overseer, this)) {}

Overseer::~Overseer() { overseer = outer_; }

Overseer* Overseer::current() { return overseer; }

Uninterrupted::Uninterrupted() { ++uninterrupted; }

Uninterrupted::~Uninterrupted() { --uninterrupted; }

bool Uninterrupted::holds() { return uninterrupted > 0; }

}  // namespace droveway
