#pragma once

#include <memory>
#include <vector>

#include "host/model/relations.h"
#include "host/parts/stage_settings.h"
#include "host/travel/flights.h"
#include "host/travel/placement.h"
#include "host/travel/walkers.h"

namespace droveway {

// All that one world is made of, joined up. Commands, the tick, queries and saves each work on this.
struct WorldParts {
  // The settings must have passed check_settings.
  WorldParts(const WorldSettings& world, const BackendOptions& options);
  WorldParts(const WorldParts&) = delete;
  WorldParts& operator=(const WorldParts&) = delete;

  [[nodiscard]] const FloorHeights& heights() const { return ground.heights(); }
  Hunts& hunts() { return walkers.planning().hunts(); }
  [[nodiscard]] float cell_size() const { return ground.grid().cell_size; }
  [[nodiscard]] Spot spot_of(Handle walker) const { return heights().spot_of(tables.states[walker]); }
  // As a game is told it: a flyer's middle, or a walker's feet.
  [[nodiscard]] Spot shown_place(Handle agent) const;
  // Takes it out of the world. Call Roster::sweep afterwards.
  void remove(Handle agent);

  // Bulk.
  std::unique_ptr<Backend> backend;
  Tables& tables;
  std::vector<Handle> watched;  // see TickRequest

  // Facts. The ground keeps the map, the obstacles, the areas and the links as they were given.
  WorldSettings settings;  // but for the map
  StepResult result;
  Relations relations;
  Roster roster;
  StatusLog log;
  Conducts conducts;
  OrderTable orders;
  std::vector<Handle> leaving;  // they have arrived, and go at the start of the next tick
  Census census;
  Ground ground;
  MovingObstacles moving;
  Crossings crossings;

  // Plans.
  Routers routers;
  Sky sky;
  Walkers walkers;
  Flights flights;
  Placement placement;
  StageSettings stages;
};

}  // namespace droveway
