#pragma once

#include <memory>

#include "service/server/api.h"

namespace grpc {
class ServerBuilder;
}

namespace droveway {

// Takes CrowdService's calls from gRPC, and runs each on a thread of its own. Every call is a stream of bytes each way,
// as it is on the wire. So a token is checked before a request is read, a request is measured before it is parsed, and
// a reply is sent with no copy.
class GrpcCalls {
 public:
  GrpcCalls(Api& api, grpc::ServerBuilder& builder);
  ~GrpcCalls();
  GrpcCalls(const GrpcCalls&) = delete;
  GrpcCalls& operator=(const GrpcCalls&) = delete;

  // Once the server has been built.
  void start();
  // Once it has been shut down. It waits for the calls.
  void stop();

  struct Hub;

 private:
  std::unique_ptr<Hub> hub_;
};

}  // namespace droveway
