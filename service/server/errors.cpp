#include "service/server/errors.h"

#include <fmt/format.h>

#include <new>

#include "host/input_error.h"
#include "service/log.h"
#include "service/server/memory_quota.h"
#include "service/store/file.h"

namespace droveway {

grpc::StatusCode code_of(v1::Reason reason) {
  switch (reason) {
    case v1::REASON_INVALID_REQUEST:
      return grpc::INVALID_ARGUMENT;
    case v1::REASON_OVER_LIMIT:
    case v1::REASON_OVER_QUOTA:
    case v1::REASON_OUT_OF_MEMORY:
    case v1::REASON_STORAGE:
      return grpc::RESOURCE_EXHAUSTED;
    case v1::REASON_UNKNOWN_WORLD:
      return grpc::NOT_FOUND;
    case v1::REASON_WORLD_EXISTS:
      return grpc::ALREADY_EXISTS;
    case v1::REASON_WRONG_TICK:
    case v1::REASON_WRONG_SEQUENCE:
    case v1::REASON_WRONG_CLOCK:
      return grpc::FAILED_PRECONDITION;
    case v1::REASON_WRONG_EPOCH:
      return grpc::ABORTED;
    case v1::REASON_BAD_TOKEN:
      return grpc::UNAUTHENTICATED;
    case v1::REASON_FORBIDDEN:
      return grpc::PERMISSION_DENIED;
    case v1::REASON_CANCELLED:
      return grpc::CANCELLED;
    case v1::REASON_DRAINING:
    case v1::REASON_WORLD_MOVING:
      return grpc::UNAVAILABLE;
    case v1::REASON_DAMAGED:
      return grpc::DATA_LOSS;
    case v1::REASON_WORLD_FAILED:
    case v1::REASON_INTERNAL:
      return grpc::INTERNAL;
    default:
      return grpc::UNKNOWN;
  }
}

CallError current_error() {
  try {
    throw;
  } catch (const CallError& error) {
    return error;
  } catch (const InputError& error) {
    return {error.refusal() == Refusal::kOverLimit ? v1::REASON_OVER_LIMIT : v1::REASON_INVALID_REQUEST, error.what()};
  } catch (const StorageError& error) {
    log_error("the state folder failed", {{"error", error.what()}});
    return {v1::REASON_STORAGE, error.what()};
  } catch (const OverMemoryQuota& error) {
    return {v1::REASON_OVER_QUOTA, error.what()};
  } catch (const std::bad_alloc&) {
    log_error("out of memory");
    return {v1::REASON_OUT_OF_MEMORY, "the server is out of memory"};
  } catch (const std::exception& error) {
    log_error("a call failed", {{"error", error.what()}});
    return {v1::REASON_INTERNAL, error.what()};
  }
}

CallError unknown_world(const std::string& id) {
  return {v1::REASON_UNKNOWN_WORLD, fmt::format("world_id {:?} names no world", id)};
}

CallError moving_world(const std::string& id) {
  return {v1::REASON_WORLD_MOVING, fmt::format("world {:?} is being loaded or handed over; try again", id)};
}

CallError draining() { return {v1::REASON_DRAINING, "the server is stopping"}; }

}  // namespace droveway
