#include "clients/cpp/src/transport.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

namespace droveway::client {
namespace {

// It does one operation at a time: each write, each read, and then the finish.
class GrpcExchange final : public Exchange {
 public:
  GrpcExchange(grpc::GenericStub& stub, CallStart call) : requests_(std::move(call.requests)) {
    context_.set_deadline(call.deadline);
    context_.set_initial_metadata_corked(true);  // it goes with the first request
    for (const auto& [key, value] : call.metadata) context_.AddMetadata(key, value);
    stream_ = stub.PrepareCall(&context_, "/droveway.v1.CrowdService/" + call.method, &queue_);
    stream_->StartCall(nullptr);
    write();
  }

  ~GrpcExchange() override {
    if (stage_ != Stage::kEnded) context_.TryCancel();
    for (std::string unwanted; stage_ != Stage::kEnded;) read(unwanted, Deadline::max());
    queue_.Shutdown();
    void* tag = nullptr;
    for (bool has_succeeded = false; queue_.Next(&tag, &has_succeeded);) {
    }
  }
  GrpcExchange(const GrpcExchange&) = delete;
  GrpcExchange& operator=(const GrpcExchange&) = delete;

  Read read(std::string& reply, Deadline until) override {
    while (stage_ != Stage::kEnded) {
      if (stage_ == Stage::kBetweenReads) {
        stream_->Read(&buffer_, this);
        stage_ = Stage::kReading;
      }
      void* tag = nullptr;
      bool has_succeeded = false;
      if (queue_.AsyncNext(&tag, &has_succeeded, until) != grpc::CompletionQueue::GOT_EVENT) return Read::kNotYet;
      if (stage_ == Stage::kFinishing) {
        stage_ = Stage::kEnded;
      } else if (!has_succeeded) {
        stream_->Finish(&status_, this);
        stage_ = Stage::kFinishing;
      } else if (stage_ == Stage::kReading) {
        take(reply);
        return Read::kReply;
      } else if (written_ < requests_.size()) {
        write();
      } else {
        stage_ = Stage::kBetweenReads;
      }
    }
    return Read::kEnded;
  }

  [[nodiscard]] CallEnd end() const override {
    const grpc::StatusCode code = status_.error_code();
    const auto& trailers = context_.GetServerTrailingMetadata();
    const auto reason = trailers.find("droveway-reason");
    return {.is_ok = status_.ok(),
            .may_pass = code == grpc::UNAVAILABLE || code == grpc::DEADLINE_EXCEEDED || code == grpc::CANCELLED ||
                        code == grpc::INTERNAL || code == grpc::UNKNOWN,
            .is_exhausted = code == grpc::RESOURCE_EXHAUSTED,
            .message = status_.error_message(),
            .reason = reason == trailers.end() ? "" : std::string(reason->second.data(), reason->second.size())};
  }

 private:
  enum class Stage : std::uint8_t { kWriting, kBetweenReads, kReading, kFinishing, kEnded };

  void write() {
    const grpc::Slice request(std::exchange(requests_[written_++], {}));
    grpc::WriteOptions options;
    if (written_ == requests_.size()) options.set_last_message();
    stream_->Write(grpc::ByteBuffer(&request, 1), options, this);
  }

  void take(std::string& reply) {
    stage_ = Stage::kBetweenReads;
    std::vector<grpc::Slice> slices;
    std::ignore = buffer_.Dump(&slices);
    reply.clear();
    reply.reserve(buffer_.Length());
    for (const grpc::Slice& slice : slices) reply.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
  }

  std::vector<std::string> requests_;
  std::size_t written_ = 0;
  Stage stage_ = Stage::kWriting;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer buffer_;
  grpc::Status status_;
};

std::shared_ptr<grpc::Channel> channel_to(const Dialling& dialling) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  // With a pool of its own, a new channel dials at once and does not inherit the last one's back-off.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  if (!dialling.may_use_proxy) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto credentials = dialling.tls_ca.empty()
                               ? grpc::InsecureChannelCredentials()
                               : grpc::SslCredentials({dialling.tls_ca, dialling.tls_key, dialling.tls_cert});
  return grpc::CreateCustomChannel(dialling.address, credentials, arguments);
}

class GrpcChannel final : public Channel {
 public:
  explicit GrpcChannel(const Dialling& dialling) : stub_(channel_to(dialling)) {}

  std::unique_ptr<Exchange> start(CallStart call) override {
    return std::make_unique<GrpcExchange>(stub_, std::move(call));
  }

 private:
  grpc::GenericStub stub_;
};

}  // namespace
}  // namespace droveway::client

[[gnu::visibility("default")]] droveway::client::Channel* droveway_dial(const droveway::client::Dialling& dialling) {
  return new droveway::client::GrpcChannel(dialling);
}
