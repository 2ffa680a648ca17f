#pragma once

#include <grpcpp/grpcpp.h>

#include <memory>
#include <string>
#include <vector>

#include "droveway/v1/service.grpc.pb.h"

namespace droveway {

// A stock gRPC client, with the default size limits.
struct Client {
  explicit Client(const std::string& address) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    channel = grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
    stub = v1::CrowdService::NewStub(channel);
  }

  [[nodiscard]] grpc::Status create(const std::string& id, const v1::World& world) const {
    v1::CreateWorldRequest request;
    request.set_world_id(id);
    *request.mutable_world() = world;
    grpc::ClientContext context;
    v1::CreateWorldResponse reply;
    return stub->CreateWorld(&context, request, &reply);
  }

  [[nodiscard]] grpc::Status remove(const std::string& id) const {
    v1::DeleteWorldRequest request;
    request.set_world_id(id);
    grpc::ClientContext context;
    v1::DeleteWorldResponse reply;
    return stub->DeleteWorld(&context, request, &reply);
  }

  [[nodiscard]] grpc::Status step(const v1::StepRequest& request, v1::StepResponse& reply) const {
    grpc::ClientContext context;
    return stub->Step(&context, request, &reply);
  }

  [[nodiscard]] grpc::Status explain(const std::string& id, const std::vector<std::uint64_t>& agents,
                                     v1::ExplainResponse& reply) const {
    v1::ExplainRequest request;
    request.set_world_id(id);
    request.mutable_agent_ids()->Add(agents.begin(), agents.end());
    grpc::ClientContext context;
    return stub->Explain(&context, request, &reply);
  }

  [[nodiscard]] grpc::Status query(const v1::QueryRequest& request, v1::QueryResponse& reply) const {
    grpc::ClientContext context;
    return stub->Query(&context, request, &reply);
  }

  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<v1::CrowdService::Stub> stub;
};

}  // namespace droveway
