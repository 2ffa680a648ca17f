#pragma once

#include <span>

#include "kernels/records.h"

namespace droveway {

// Solves one field of a batch in place, with a bucket queue. `field` is its run of `batch`.
void solve_field(std::span<const PendingTile> batch, Range field, FieldTile* tiles);

}  // namespace droveway
