#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "clients/cpp/src/connection.h"
#include "droveway/droveway.h"
#include "droveway/v1/service.pb.h"

namespace droveway::client {

class FrameSource {
 public:
  virtual ~FrameSource() = default;
  // Null if none comes in time. It lasts until the next call.
  virtual const DwFrame* next(Deadline until) = 0;
};

// One world, wherever it runs. Exactly one of the first three calls comes before any other.
class Session {
 public:
  virtual ~Session() = default;

  virtual void create(const v1::World& settings) = 0;
  // These two return the world's tick.
  virtual std::uint64_t attach() = 0;
  virtual std::uint64_t restore(std::string_view snapshot) = 0;

  // The caller fills in a request's own fields, and the session those that name the world and its writer.
  // The frame lasts until the next step.
  virtual const DwFrame& step(v1::StepRequest& request) = 0;
  virtual v1::QueryResponse query(v1::QueryRequest request) = 0;
  virtual v1::ExplainResponse explain(v1::ExplainRequest request) = 0;
  virtual std::string save() = 0;
  virtual void destroy() = 0;
  virtual std::unique_ptr<FrameSource> watch(const v1::View& view) = 0;

  virtual void rewind(std::uint64_t tick) = 0;
  // Returns the tick at which the clock changed hands.
  virtual std::uint64_t set_clock(bool is_free_running) = 0;
  virtual const DwFrame& flush(v1::SendCommandsRequest& request) = 0;
};

std::unique_ptr<Session> local_session(const DwHost& host);
// Throws Failure if no server answers.
std::unique_ptr<Session> remote_session(const DwHost& host, const std::string& world_id);
std::unique_ptr<FrameSource> remote_watcher(Connection connection, const std::string& world_id, const v1::View& view);

}  // namespace droveway::client
