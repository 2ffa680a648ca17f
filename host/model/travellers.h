#pragma once

#include "host/model/order.h"

namespace droveway {

// Carries out orders for one kind of agent: walkers or flyers. OrderTable decides who has which order, and calls this.
class Travellers {
 public:
  Travellers() = default;
  virtual ~Travellers() = default;
  Travellers(const Travellers&) = delete;
  Travellers& operator=(const Travellers&) = delete;

  // Before its first agent is assigned, and after its last has left.
  virtual void begin(Order& /*order*/) {}
  virtual void end(const Order& /*order*/) {}
  // Its seniority, its crowd or its top speed.
  virtual void terms_changed(const Order& /*order*/) {}
  // It has been given again, and is now urgent.
  virtual void hurry(const Order& /*order*/) {}

  // The agent is about to take this status, and this order or none. If it `carries_on`, the order leads to much the
  // same place as its last.
  virtual void assign(Handle agent, const Order* order, Status status, bool carries_on) = 0;
  // It has just come to be an obstacle to planners, or ceased to be one, or it is one and has changed.
  virtual void set_holder(Handle agent, bool holds) = 0;
  // Of a drive or a steer.
  virtual void set_velocity(Handle agent, Vec3 velocity) = 0;
  // Its place, its size or its layers have been changed.
  virtual void displaced(Handle agent) = 0;

  // Sets the order's agents on their way. Returns false if it has to wait for a later tick's budget.
  virtual bool plan(const Order& order) = 0;
};

}  // namespace droveway
