#pragma once

#include <gmock/gmock.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <memory>
#include <string>
#include <vector>

#include "droveway/v1/service.grpc.pb.h"

namespace droveway {

// A call's status, with what its trailing metadata adds.
struct Ending : grpc::Status {
  Ending(const grpc::Status& status, const grpc::ClientContext& context) : grpc::Status(status) {
    for (const auto& [key, value] : context.GetServerTrailingMetadata()) {
      if (key == "droveway-reason") reason.assign(value.begin(), value.end());
      if (key == "droveway-expected-tick") expected_tick.assign(value.begin(), value.end());
    }
  }

  std::string reason;
  std::string expected_tick;
};

inline void PrintTo(const Ending& ending, std::ostream* out) {
  *out << ending.error_code() << ' ' << ending.reason << ": " << ending.error_message();
}

inline auto has_code(grpc::StatusCode code, const std::string& text = "") {
  return testing::AllOf(testing::Property(&grpc::Status::error_code, code),
                        testing::Property(&grpc::Status::error_message, testing::HasSubstr(text)));
}

inline auto is_refused(grpc::StatusCode code, v1::Reason reason, const std::string& text = "") {
  return testing::AllOf(has_code(code, text), testing::Field(&Ending::reason, v1::Reason_Name(reason)));
}

// A stock gRPC client, with the default size limits.
struct Client {
  using Stub = v1::CrowdService::Stub;

  explicit Client(const std::string& address,
                  const std::shared_ptr<grpc::ChannelCredentials>& credentials = grpc::InsecureChannelCredentials()) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
    channel = grpc::CreateCustomChannel(address, credentials, arguments);
    stub = v1::CrowdService::NewStub(channel);
  }

  // The deadline only keeps a broken test from hanging.
  [[nodiscard]] std::unique_ptr<grpc::ClientContext> new_context() const {
    auto context = std::make_unique<grpc::ClientContext>();
    context->set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(5));
    if (!token.empty()) context->AddMetadata("authorization", "Bearer " + token);
    return context;
  }

  template <class Request, class Reply>
  Ending call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Reply*), const Request& request,
              Reply* reply = nullptr) const {
    Reply ignored;
    const auto context = new_context();
    return {((*stub).*method)(context.get(), request, reply != nullptr ? reply : &ignored), *context};
  }

  // Sends one message of any bytes to any method.
  Ending call_raw(const std::string& method, const std::string& bytes, std::string* reply = nullptr) const {
    const grpc::Slice slice(bytes);
    return call_raw(method, grpc::ByteBuffer(&slice, 1), reply);
  }
  Ending call_raw(const std::string& method, const grpc::ByteBuffer& sent, std::string* reply = nullptr) const {
    const auto context = new_context();
    grpc::CompletionQueue queue;
    grpc::ByteBuffer received;
    grpc::Status status;
    const auto call = grpc::GenericStub(channel).PrepareUnaryCall(context.get(), method, sent, &queue);
    call->StartCall();
    call->Finish(&received, &status, &status);
    void* tag = nullptr;
    bool ok = false;
    grpc::Slice whole;
    if (queue.Next(&tag, &ok) && reply != nullptr && received.DumpToSingleSlice(&whole).ok()) {
      reply->assign(whole.begin(), whole.end());
    }
    return {status, *context};
  }

  [[nodiscard]] Ending create(const std::string& id, const v1::World& world) const {
    v1::CreateWorldRequest request;
    request.set_world_id(id);
    *request.mutable_world() = world;
    return call(&Stub::CreateWorld, request);
  }

  // In small chunks.
  [[nodiscard]] Ending restore(const std::string& id, const std::string& data, std::uint64_t claimed_bytes = 0) const {
    const auto context = new_context();
    v1::RestoreWorldResponse reply;
    const auto stream = stub->RestoreWorld(context.get(), &reply);
    for (std::size_t first = 0; first < data.size(); first += 1000) {
      v1::RestoreWorldRequest request;
      request.set_world_id(id);
      request.mutable_chunk()->set_total_bytes(claimed_bytes != 0 ? claimed_bytes : data.size());
      request.mutable_chunk()->set_data(data.substr(first, 1000));
      stream->Write(request);
    }
    stream->WritesDone();
    return {stream->Finish(), *context};
  }

  [[nodiscard]] Ending remove(const std::string& id) const {
    v1::DeleteWorldRequest request;
    request.set_world_id(id);
    return call(&Stub::DeleteWorld, request);
  }

  [[nodiscard]] Ending step(const v1::StepRequest& request, v1::StepResponse& reply) const {
    return call(&Stub::Step, request, &reply);
  }

  [[nodiscard]] Ending explain(const std::string& id, const std::vector<std::uint64_t>& agents,
                               v1::ExplainResponse& reply) const {
    v1::ExplainRequest request;
    request.set_world_id(id);
    request.mutable_agent_ids()->Add(agents.begin(), agents.end());
    return call(&Stub::Explain, request, &reply);
  }

  [[nodiscard]] Ending query(const v1::QueryRequest& request, v1::QueryResponse& reply) const {
    return call(&Stub::Query, request, &reply);
  }

  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<Stub> stub;
  std::string token;
};

// A stream on which frames come, whole or in chunks. It is cancelled when this is destroyed.
template <class Stream, class Response>
struct FrameStream {
  explicit FrameStream(const Client& client) : context(client.new_context()) {}
  ~FrameStream() { context->TryCancel(); }
  FrameStream(const FrameStream&) = delete;
  FrameStream& operator=(const FrameStream&) = delete;

  // Returns false at the stream's end.
  bool read(v1::StepResponse& frame) {
    std::string bytes;
    for (Response message; stream->Read(&message);) {
      ++messages;
      if (message.has_frame()) {
        frame = message.frame();
        return true;
      }
      bytes += message.chunk().data();
      if (bytes.size() == message.chunk().total_bytes()) return frame.ParseFromString(bytes);
    }
    return false;
  }

  // Waits for the server to end it.
  Ending finish() {
    v1::StepResponse skipped;
    while (read(skipped)) skipped.Clear();
    return {stream->Finish(), *context};
  }

  std::unique_ptr<grpc::ClientContext> context;
  std::unique_ptr<Stream> stream;
  int messages = 0;
};

struct StepStream
    : FrameStream<grpc::ClientReaderWriter<v1::StreamStepsRequest, v1::StreamStepsResponse>, v1::StreamStepsResponse> {
  explicit StepStream(const Client& client) : FrameStream(client) { stream = client.stub->StreamSteps(context.get()); }

  [[nodiscard]] bool send(const v1::StepRequest& step) const {
    v1::StreamStepsRequest request;
    *request.mutable_step() = step;
    return stream->Write(request);
  }
};

struct WatchStream : FrameStream<grpc::ClientReader<v1::WatchResponse>, v1::WatchResponse> {
  WatchStream(const Client& client, const std::string& id, const v1::View& view = {}) : FrameStream(client) {
    v1::WatchRequest request;
    request.set_world_id(id);
    *request.mutable_view() = view;
    stream = client.stub->Watch(context.get(), request);
  }
};

}  // namespace droveway
