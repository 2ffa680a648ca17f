#pragma once

#include <grpcpp/grpcpp.h>

#include "droveway/v1/service.grpc.pb.h"

namespace droveway::bench {

// On a connection of its own.
inline std::unique_ptr<v1::CrowdService::Stub> connect(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return v1::CrowdService::NewStub(grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments));
}

inline std::unique_ptr<grpc::ClientContext> new_context(std::chrono::seconds patience = std::chrono::hours(2)) {
  auto context = std::make_unique<grpc::ClientContext>();
  context->set_deadline(std::chrono::system_clock::now() + patience);
  return context;
}

[[noreturn]] inline void give_up(const grpc::Status& status) {
  throw std::runtime_error("the server says: " + status.error_message());
}

inline void set_box(v1::Box& box, float left, float bottom, float right, float top) {
  box.mutable_min()->set_x(left);
  box.mutable_min()->set_y(bottom);
  box.mutable_max()->set_x(right);
  box.mutable_max()->set_y(top);
}

}  // namespace droveway::bench
