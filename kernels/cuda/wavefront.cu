#include "kernels/cuda/wavefront.cuh"
#include "kernels/stages/wavefront.h"

// Blocks of one launch never read what another writes: relaxing reads edges and writes cells, and publishing
// does the reverse.
namespace droveway::cuda {

struct Wavefront::Batch {
  const PendingTile* pending;
  int count;
  FieldTile* tiles;
  Wavefront::Edges* edges;
  int* awake;
  int* counts;
  int* woken_for;
  const FieldLink* links;
  int link_count;
  std::uint32_t* link_offers;

  [[nodiscard]] __device__ FieldCell* cells(int tile) const { return tiles[pending[tile].row].cells; }
  [[nodiscard]] __device__ FieldCell& cell(std::uint32_t node) const {
    return cells(static_cast<int>(node / kTileCells))[node % kTileCells];
  }
  [[nodiscard]] __device__ int* list(int round) const { return awake + (round & 1) * count; }

  // Rounds count from 1.
  __device__ void wake(int tile, int round) const {
    if (tile >= 0 && atomicExch(&woken_for[tile], round) != round) list(round)[atomicAdd(&counts[round & 1], 1)] = tile;
  }
};

namespace {

constexpr int kThreads = 256;
constexpr int kCellsPerThread = kTileCells / kThreads;
constexpr int kEdgeCells = 4 * kTileSide;
constexpr int kMostBlocks = 1024;  // enough to fill a large GPU; blocks stride over the rest
constexpr int kRoundsAtOnce = 16;

using Batch = Wavefront::Batch;

struct RimmedTile {
  std::uint32_t costs[kRimmedCells];
};

__device__ Cell edge_cell(int index) {
  const int along = index % kTileSide;
  const int across = (index / kTileSide) % 2 * (kTileSide - 1);
  return index < 2 * kTileSide ? Cell{along, across} : Cell{across, along};
}

// Reads a cell just outside a tile from the edge that its own tile published.
__device__ std::uint32_t rim_cost(const Batch& batch, int tile, Cell outside) {
  const int beside = batch.pending[tile].beside[step_to_tile_of(outside)];
  if (beside < 0) return kUnreached;
  const Cell cell = local_cell(local_index(outside));
  const bool above_or_below = outside.y != cell.y;
  const int edge = above_or_below ? (cell.y == 0 ? 0 : 1) : (cell.x == 0 ? 2 : 3);
  return batch.edges[beside].costs[edge * kTileSide + (above_or_below ? cell.x : cell.y)];
}

__device__ int own_cell(int part) { return part * kThreads + static_cast<int>(threadIdx.x); }

__device__ __forceinline__ void load_tile(const Batch& batch, int tile, std::uint32_t* costs,
                                          FieldCell (&own)[kCellsPerThread]) {
  DW_UNROLL
  for (int part = 0; part < kCellsPerThread; ++part) {
    own[part] = batch.cells(tile)[own_cell(part)];
    costs[rimmed_index(local_cell(own_cell(part)))] = own[part].cost;
  }
  if (threadIdx.x < kRimCells) {
    const Cell outside = rim_cell(static_cast<int>(threadIdx.x));
    costs[rimmed_index(outside)] = rim_cost(batch, tile, outside);
  }
  __syncthreads();
}

__device__ __forceinline__ Surroundings<float> around_own(const std::uint32_t* costs, int part, const FieldCell& cell) {
  return surroundings_at<float>(costs + rimmed_index(local_cell(own_cell(part))), {1, kRimmedSide}, cell.steps);
}

// A block per tile. Edges start unreached, so that publishing a goal's tile counts as a change.
__global__ void __launch_bounds__(kThreads)
    fill_kernel(Batch batch, FillView view, const BatchField* fields, int field_count, PendingTile* pending) {
  const auto place = static_cast<int>(blockIdx.x);
  const auto thread = static_cast<int>(threadIdx.x);
  const BatchField field =
      fields[first_where(0, field_count, [&](int index) { return fields[index].tiles.first > blockIdx.x; }) - 1];
  const BatchTile source = view.tiles[place];
  FieldTile& tile = view.field_tiles[source.row];
  const Range goals = goal_cells_in(view, field.goal_cells, source.tile);
  bool has_goal = goals.count > 0;
  DW_UNROLL
  for (int part = 0; part < kCellsPerThread; ++part) {
    FieldCell& cell = tile.cells[own_cell(part)];
    if (field.ground != kFilledIn)
      cell = unsolved_cell(ground_of(view, field, source.tile), prices_of(view, field, source.tile), own_cell(part));
    has_goal = has_goal || cell.weight == kGoalWeight;
  }
  has_goal = __syncthreads_or(has_goal ? 1 : 0) != 0;
  for (unsigned goal = threadIdx.x; goal < goals.count; goal += kThreads)
    mark_goal(tile, view.goal_cells[goals.first + goal]);
  if (thread < kEdgeCells) batch.edges[place].costs[thread] = kUnreached;
  if (thread < kSteps) pending[place].beside[thread] = place_beside(view, field.tiles, place, thread);
  if (thread > 0) return;
  pending[place].row = source.row;
  if (has_goal) batch.wake(place, 1);
}

// These take every gridDim.x-th tile of the round's list, or a thread for each link.
__device__ __forceinline__ void relax_tiles(const Batch& batch, int round) {
  std::uint32_t* costs = shared_memory<RimmedTile>().costs;
  if (thread_index() == 0) batch.counts[(round + 1) & 1] = 0;
  for (auto place = static_cast<int>(blockIdx.x); place < batch.counts[round & 1];
       place += static_cast<int>(gridDim.x)) {
    const int tile = batch.list(round)[place];
    FieldCell own[kCellsPerThread];
    load_tile(batch, tile, costs, own);
    while (true) {
      int lowered = 0;
      DW_UNROLL
      for (int part = 0; part < kCellsPerThread; ++part) {
        FieldCell& cell = own[part];
        if (cell.weight == kGoalWeight || cell.steps == 0) continue;
        const std::uint32_t offer = offered_cost(around_own(costs, part, cell), crossing_cost(cell.weight));
        lowered |= offer < cell.cost ? 1 : 0;
        cell.cost = lesser(offer, cell.cost);
      }
      if (__syncthreads_or(lowered) == 0) break;
      DW_UNROLL
      for (int part = 0; part < kCellsPerThread; ++part)
        costs[rimmed_index(local_cell(own_cell(part)))] = own[part].cost;
      __syncthreads();
    }
    DW_UNROLL
    for (int part = 0; part < kCellsPerThread; ++part) batch.cells(tile)[own_cell(part)] = own[part];
  }
}

// A thread per edge cell.
__device__ __forceinline__ void publish_edges(const Batch& batch, int round) {
  const Cell local = edge_cell(static_cast<int>(threadIdx.x));
  for (auto place = static_cast<int>(blockIdx.x); place < batch.counts[round & 1];
       place += static_cast<int>(gridDim.x)) {
    const int tile = batch.list(round)[place];
    const FieldCell cell = batch.cells(tile)[local_index(local)];
    std::uint32_t& published = batch.edges[tile].costs[threadIdx.x];
    if (cell.cost == published) continue;
    published = cell.cost;
    DW_UNROLL
    for (int step = 0; step < kSteps; ++step) {
      const Cell next = local + step_offset(step);
      if (has_step(cell.steps, step) && !is_in_tile(next)) {
        batch.wake(batch.pending[tile].beside[step_to_tile_of(next)], round + 1);
      }
    }
  }
}

__device__ __forceinline__ int thread_count() { return static_cast<int>(gridDim.x * blockDim.x); }

__device__ __forceinline__ void offer_links(const Batch& batch) {
  for (int index = thread_index(); index < batch.link_count; index += thread_count())
    batch.link_offers[index] = batch.cell(batch.links[index].to).cost + batch.links[index].cost;
}

// Calls visit(cell, link's index) for the links out of one cell, all in the thread of the first.
template <class Visit>
__device__ __forceinline__ void for_own_links(const Batch& batch, const Visit& visit) {
  for (int first = thread_index(); first < batch.link_count; first += thread_count()) {
    const std::uint32_t from = batch.links[first].from;
    if (first > 0 && batch.links[first - 1].from == from) continue;
    for (int index = first; index < batch.link_count && batch.links[index].from == from; ++index)
      visit(batch.cell(from), index);
  }
}

__device__ __forceinline__ void take_links(const Batch& batch, int round) {
  for_own_links(batch, [&](FieldCell& cell, int index) {
    if (cell.weight == kGoalWeight || batch.link_offers[index] >= cell.cost) return;
    cell.cost = batch.link_offers[index];
    batch.wake(static_cast<int>(batch.links[index].from / kTileCells), round + 1);
  });
}

__global__ void __launch_bounds__(kThreads) relax_kernel(Batch batch, int round) { relax_tiles(batch, round); }
__global__ void publish_kernel(Batch batch, int round) { publish_edges(batch, round); }
__global__ void offer_links_kernel(Batch batch) { offer_links(batch); }
__global__ void take_links_kernel(Batch batch, int round) { take_links(batch, round); }

// One block runs whatever rounds are left, so that the host need not wait to learn how many those are.
__global__ void __launch_bounds__(kThreads) last_rounds_kernel(Batch batch, int round) {
  for (; __syncthreads_or(batch.counts[round & 1]) != 0; ++round) {
    relax_tiles(batch, round);
    __syncthreads();
    if (threadIdx.x < kEdgeCells) publish_edges(batch, round);
    offer_links(batch);
    __syncthreads();
    take_links(batch, round);
    __syncthreads();
  }
}

__global__ void link_heading_kernel(Batch batch) {
  for_own_links(
      batch, [&](FieldCell& cell, int index) { head_along_link(cell, batch.links[index], batch.link_offers[index]); });
}

// A block per tile.
__global__ void __launch_bounds__(kThreads) heading_kernel(Batch batch) {
  std::uint32_t* costs = shared_memory<RimmedTile>().costs;
  const auto tile = static_cast<int>(blockIdx.x);
  FieldCell own[kCellsPerThread];
  load_tile(batch, tile, costs, own);
  DW_UNROLL
  for (int part = 0; part < kCellsPerThread; ++part) {
    set_heading(own[part], around_own(costs, part, own[part]));
    batch.cells(tile)[own_cell(part)] = own[part];
  }
}

}  // namespace

Batch Wavefront::view() const {
  return {batch_.data().for_device(),
          tile_count_,
          tables_.field_tiles.in_backend(),
          edges_.data().for_device(),
          awake_.data().for_device(),
          counts_.data().for_device(),
          woken_for_.data().for_device(),
          links_.data().for_device(),
          link_count_,
          link_offers_.data().for_device()};
}

void Wavefront::begin(const FieldBatch& batch) {
  const std::size_t count = batch.tiles.size();
  tile_count_ = static_cast<int>(count);
  link_count_ = static_cast<int>(batch.links.size());
  round_ = 1;
  stream_.upload(sources_.room_for(count), batch.tiles.data(), count);
  stream_.upload(fields_.room_for(batch.fields.size()), batch.fields.data(), batch.fields.size());
  stream_.upload(links_.room_for(link_count_), batch.links.data(), link_count_);
  stream_.zero(counts_.room_for(2), 2);
  stream_.zero(woken_for_.room_for(count), count);
  batch_.room_for(count);
  edges_.room_for(count);
  awake_.room_for(2 * count);
  link_offers_.room_for(link_count_);
  stream_.launch({"filling fields", tile_count_, kThreads}, fill_kernel, view(),
                 fill_view(batch.grid, sources_.data().for_device(), tables_), fields_.data().for_device(),
                 static_cast<int>(batch.fields.size()), batch_.data().for_device());
}

void Wavefront::queue_rounds(int rounds) {
  const Batch batch = view();
  const int blocks = std::min(tile_count_, kMostBlocks);
  for (const int end = round_ + rounds; round_ < end; ++round_) {
    stream_.launch({"wavefront relax", blocks, kThreads, sizeof(RimmedTile)}, relax_kernel, batch, round_);
    stream_.launch({"wavefront publish", blocks, kEdgeCells}, publish_kernel, batch, round_);
    stream_.launch(over("wavefront link offers", link_count_, kThreads), offer_links_kernel, batch);
    stream_.launch(over("wavefront links", link_count_, kThreads), take_links_kernel, batch, round_);
  }
}

void Wavefront::advance(int rounds) {
  if (tile_count_ == 0 || has_converged()) return;
  queue_rounds(rounds);
  stream_.download(host_counts_.data(), counts_.data(), 2);
  waits_when_asked_ = stream_.waits();
}

void Wavefront::finish() {
  if (tile_count_ == 0) return;
  // A wave crosses about a tile in a round.
  if (!has_converged()) queue_rounds(std::min(tile_count_ - 1, kRoundsAtOnce));
  const Batch batch = view();
  stream_.launch({"wavefront's last rounds", 1, kThreads, sizeof(RimmedTile)}, last_rounds_kernel, batch, round_);
  stream_.launch({"field headings", tile_count_, kThreads, sizeof(RimmedTile)}, heading_kernel, batch);
  stream_.launch(over("link headings", link_count_, kThreads), link_heading_kernel, batch);
  tile_count_ = 0;
}

void Wavefront::solve(const FieldBatch& batch) {
  constexpr std::uint32_t kMostTilesUnchecked = 64;  // in one field; more could leave much to the last block
  begin(batch);
  const auto is_large = [](const BatchField& field) { return field.tiles.count > kMostTilesUnchecked; };
  for (bool checks = std::ranges::any_of(batch.fields, is_large); checks; checks = !has_converged()) {
    advance(kRoundsAtOnce);
    stream_.wait();
  }
  finish();
}

}  // namespace droveway::cuda
