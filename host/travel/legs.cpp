#include "host/travel/legs.h"

#include <algorithm>
#include <array>

#include "host/shape_math.h"
#include "host/travel/formation.h"

namespace droveway {
namespace {

constexpr std::size_t kMostMarkers = 31;
constexpr float kMarchingPace = 0.9F;  // which leaves the slowest a little to catch up with
constexpr float kWaitingPace = 0.35F;

// Spread evenly through its list, which must have been pruned.
std::span<Handle> markers_of(const Order& order, std::array<Handle, kMostMarkers>& room) {
  const std::size_t count = std::min(order.agents.size(), kMostMarkers);
  for (std::size_t index = 0; index < count; ++index)
    room[index] = order.agents[(2 * index + 1) * order.agents.size() / (2 * count)];
  return std::span(room).first(count);
}

// Along each axis, so that a few stragglers hold nobody back.
template <class ValueOf>
Vec2 median_of(std::span<const Handle> markers, const ValueOf& value_of) {
  std::array<float, kMostMarkers> xs{};
  std::array<float, kMostMarkers> ys{};
  for (std::size_t index = 0; index < markers.size(); ++index) {
    const Vec2 value = value_of(markers[index]);
    xs[index] = value.x;
    ys[index] = value.y;
  }
  const auto median = [&](std::span<float> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2 + 0.0F;
  };
  return {median(std::span(xs).first(markers.size())), median(std::span(ys).first(markers.size()))};
}

// Once most are in their places, it slows down until the rest are. Before that, slowing would only block a gate.
float pace_of(const Leg& leg, std::span<const Handle> markers, const Tables& tables, float top_speed) {
  constexpr float kInPlaceSeconds = 0.4F;
  std::array<float, kMostMarkers> room{};
  const std::span lags = std::span(room).first(markers.size());
  std::ranges::transform(markers, lags.begin(), [&](Handle agent) {
    const float astray = length(tables.states[agent].position - tables.places[agent].offset - leg.middle);
    return std::max(astray - leg.slack, 0.0F) / top_speed;
  });
  std::ranges::sort(lags);
  const auto beyond_place = [&](std::size_t index) {
    return std::clamp(lags[index] / kInPlaceSeconds - 1, 0.0F, 1.0F);
  };
  const float waiting = beyond_place(lags.size() * 19 / 20) * (1 - beyond_place(lags.size() * 2 / 5));
  return kMarchingPace + (kWaitingPace - kMarchingPace) * waiting;
}

// While a group is on more than one leg, the last hurry and the rest wait, unless the last are getting nowhere.
float pace_between_legs(const Order& order, const Tables& tables) {
  const auto& legs = order.itinerary->legs;
  const Order& last = *legs.begin()->second;
  if (&last == &order) return legs.size() > 1 ? 1 : tables.legs[order.slot].pace;
  const bool is_coming = length(tables.legs[last.slot].velocity) > order.top_speed / 4;
  return is_coming ? kWaitingPace : tables.legs[order.slot].pace;
}

Zone place_of(Handle agent, Itinerary& itinerary, const OrderTable& orders, Routers& routers, const Tables& tables) {
  if (itinerary.places.empty()) {
    routers.update();
    itinerary.places = places_in_formation(itinerary.last, orders.formation_of(itinerary), tables, routers);
  }
  return routers.heights().zone_at(itinerary.places.at(agent));
}

}  // namespace

void move_on(OrderTable& orders, StatusLog& log, Routers& routers, const Tables& tables) {
  constexpr int kMostPlaced = 128;  // in a tick. The rest stand at their places, and pass again
  int placed = 0;
  for (const Handle agent : orders.move_on()) {
    const Order& order = *orders.order_of(agent);
    const std::shared_ptr<Itinerary> itinerary = order.itinerary;
    if (!itinerary->is_last(order.leg)) {
      log.report_waypoint(agent, itinerary->stop_of(order.leg));
      orders.enter_leg({&agent, 1}, itinerary, order.leg + 1);
    } else if (placed++ < kMostPlaced) {
      orders.send_to_place(agent, place_of(agent, *itinerary, orders, routers, tables));
    }
  }
}

void place_formations(OrderTable& orders, Tables& tables) {
  std::array<Handle, kMostMarkers> room;
  for (const auto& [number, order] : orders.marches()) {
    orders.prune(*order);
    const std::span<const Handle> markers = markers_of(*order, room);
    tables.mirror.need(markers);
    Leg& leg = tables.legs.edit(order->slot);
    leg.middle =
        median_of(markers, [&](Handle agent) { return tables.states[agent].position - tables.places[agent].offset; });
    leg.velocity = median_of(markers, [&](Handle agent) { return tables.states[agent].velocity; });
    leg.pace = pace_of(leg, markers, tables, order->top_speed);
  }
  for (const auto& [number, order] : orders.marches())
    tables.legs.edit(order->slot).pace = pace_between_legs(*order, tables);
}

void add_markers(const OrderTable& orders, std::vector<Handle>& agents) {
  std::array<Handle, kMostMarkers> room;
  for (const auto& [number, order] : orders.marches())
    std::ranges::copy(markers_of(*order, room), std::back_inserter(agents));
}

}  // namespace droveway
