#pragma once

#include <span>

#include "host/model/map.h"
#include "host/queries/inspection.h"
#include "service/viewer/markings.h"
#include "service/viewer/writer.h"

// What a world shows of its ground and its plans at one tick, as the page reads it.
namespace droveway {

void write(Writer& out, std::span<const ObstacleInfo> obstacles);
void write(Writer& out, std::span<const Marking> markings);
void write(Writer& out, std::span<const FieldInfo> fields);
void write(Writer& out, std::span<const RouteInfo> routes);
void write(Writer& out, std::span<const PortalsInfo> portals);
void write(Writer& out, std::span<const CostlyCell> congestion);

void write(Writer& out, std::span<const Shape> shapes);
void write(Writer& out, const Explanation& why, std::uint64_t tick);

// These keep every `step`th cell along each axis.
void write(Writer& out, const CellValues& clearance, int step);
void write(Writer& out, const BlockedCells& cells, int step);
void write(Writer& out, const CellCosts& costs, int step);
void write(Writer& out, const Floors& floors, int step);

}  // namespace droveway
