#pragma once

#include "kernels/stages/right_of_way.h"

// What an agent knows of its neighbours while it chooses a velocity.
namespace droveway {

// One neighbour, as an agent sees it.
template <class F>
struct Encounter {
  Slots<F> slots;
  Standing<F> standing;
  Vec<F> apart;  // from the agent to the neighbour
  Vec<F> velocity;
  F radii;
  Mask<F> concerns;  // it exists, and the agent avoids it
};

// What an agent makes of its neighbours, gathered one by one, nearest first.
template <class F>
struct Courtesy {
  Vec<F> position;
  Vec<F> way;                         // the direction that it prefers
  Vec<F> corner;                      // see Intent
  Int<F> flags;                       // see TickView
  F top_speed;                        // of its present and its preferred velocity
  Int<F> enemies;                     // see enemies_of
  F queue_speed = splat<F>(kHuge);    // behind those that it waits for
  F narrows_speed = splat<F>(kHuge);  // the same, for only those that queue for a narrow place
  Vec<F> sidestep{};
  Vec<F> retreat{};        // if it backs off, as a part of its top speed
  F crowding{};            // by those in file with it; positive if there is more on its left
  F squeeze{};             // its deepest overlap, as a part of the pair's summed radii
  Int<F> contact_count{};  // see Own::contacts
  Int<F> wins{};
  Int<F> findings{};  // see Own
  F turn{};           // the sine of its swerve round what will not make way; positive to the right
};

}  // namespace droveway
