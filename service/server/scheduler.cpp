#include "service/server/scheduler.h"

#include <algorithm>

namespace droveway {
namespace {

double seconds_since(Scheduler::Clock::time_point start) {
  return std::chrono::duration<double>(Scheduler::Clock::now() - start).count();
}

}  // namespace

std::size_t Scheduler::waiting() const {
  const std::scoped_lock lock(mutex_);
  return waiting_.size();
}

void Scheduler::grant() {
  const Clock::time_point now = Clock::now();
  while (!waiting_.empty()) {
    if (holders_.size() == places_) {
      if (now < holders_.front()->start_ + lease_) return;
      holders_.front()->has_place_ = false;
      holders_.erase(holders_.begin());
    }
    const auto [seconds, turn] = *waiting_.begin();
    waiting_.erase(waiting_.begin());
    level_ = seconds;
    holders_.push_back(turn);
    turn->is_waiting_ = false;
    turn->has_place_ = true;
    turn->start_ = now;
    turn->woken_.notify_one();
    if (!waiting_.empty()) waiting_.begin()->second->woken_.notify_one();  // to time the next lease
  }
}

Scheduler::Turn::Turn(Scheduler& scheduler, Account& account) : scheduler_(scheduler), account_(account) {
  const Clock::time_point asked = Clock::now();
  std::unique_lock lock(scheduler.mutex_);
  wait(lock);
  waited_seconds_ = seconds_since(asked);
}

void Scheduler::Turn::wait(std::unique_lock<std::mutex>& lock) {
  // Time used while nobody waited cost nobody anything.
  const bool has_room = scheduler_.holders_.size() < scheduler_.places_;
  account_.seconds = has_room ? scheduler_.level_ : std::max(account_.seconds, scheduler_.level_);
  scheduler_.holders_.reserve(scheduler_.places_);
  scheduler_.waiting_.emplace(account_.seconds, this);
  is_waiting_ = true;
  for (scheduler_.grant(); is_waiting_; scheduler_.grant()) {
    if (scheduler_.waiting_.begin()->second == this) {
      woken_.wait_until(lock, scheduler_.holders_.front()->start_ + scheduler_.lease_);
    } else {
      woken_.wait(lock);
    }
  }
}

void Scheduler::Turn::renew() {
  if (has_place_) return;
  std::unique_lock lock(scheduler_.mutex_);
  account_.seconds += seconds_since(start_);
  wait(lock);
}

Scheduler::Turn::~Turn() {
  const std::scoped_lock lock(scheduler_.mutex_);
  account_.seconds += seconds_since(start_);
  std::erase(scheduler_.holders_, this);
  scheduler_.grant();
}

}  // namespace droveway
