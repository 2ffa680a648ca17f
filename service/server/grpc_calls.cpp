#include "service/server/grpc_calls.h"

#include <fmt/core.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/server_builder.h>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

#include <deque>

#include "droveway/v1/service.grpc.pb.h"
#include "service/server/call_threads.h"

namespace droveway {
namespace {

using Generated = v1::CrowdService;

const google::protobuf::ServiceDescriptor& crowd_service() {
  return *v1::StepRequest::descriptor()->file()->FindServiceByName("CrowdService");
}

// gRPC passes things between its threads under locks that TSan cannot see. These show it, and otherwise do nothing.
#ifdef __SANITIZE_THREAD__
void note_given(void* thing) { __tsan_release(thing); }
void note_taken(void* thing) { __tsan_acquire(thing); }
#else
void note_given(void* /*thing*/) {}
void note_taken(void* /*thing*/) {}
#endif

// Points into the payload, and keeps it until gRPC has sent the last piece.
grpc::ByteBuffer bytes_of(const Payload& payload) {
  using Owner = std::shared_ptr<const void>;
  const auto release = [](void* owner) {
    note_taken(owner);
    delete static_cast<Owner*>(owner);
  };
  std::vector<grpc::Slice> slices;
  slices.reserve(payload.pieces.size());
  for (const std::string_view piece : payload.pieces) {
    if (piece.empty()) continue;
    auto* const owner = new Owner(payload.owner);
    note_given(owner);
    slices.emplace_back(const_cast<char*>(piece.data()), piece.size(), release, owner);
  }
  return {slices.data(), slices.size()};
}

// Reflection lists only a service that has a method of its own. StreamSteps is one, since it streams each way anyhow.
// The others are left to the generic service.
class NamedService final : public Generated::WithRawMethod_StreamSteps<Generated::Service> {
 public:
  static constexpr const char* kMethod = "StreamSteps";

  NamedService() {
    for (int index = 0; index < crowd_service().method_count(); ++index) {
      if (crowd_service().method(index)->name() != kMethod) MarkMethodGeneric(index);
    }
  }
};

// What gRPC's queue gives back: what to do, given whether the operation succeeded.
using Tag = std::function<void(bool)>;

}  // namespace

struct GrpcCalls::Hub {
  // Asks gRPC for one more call.
  void expect_call(bool is_named);
  void poll() const;

  Api& api;
  std::unique_ptr<grpc::ServerCompletionQueue> queue;
  NamedService named;
  grpc::AsyncGenericService generic;
  std::mutex mutex;
  std::condition_variable has_no_calls;
  std::size_t calls = 0;  // with those that are only expected
  std::vector<std::jthread> pollers;
  CallThreads threads;
};

namespace {

// It deletes itself once it has ended and gRPC is done with it.
class GrpcCall final : public Call {
 public:
  GrpcCall(GrpcCalls::Hub& hub, bool is_named) : hub_(hub), is_named_(is_named) {}

  void expect() {
    context_.AsyncNotifyWhenDone(given(on_done_));
    grpc::ServerCompletionQueue* const queue = hub_.queue.get();
    if (is_named_) {
      hub_.named.RequestStreamSteps(&context_, &stream_, queue, queue, given(on_come_));
    } else {
      hub_.generic.RequestCall(&context_, &stream_, queue, queue, given(on_come_));
    }
  }

  std::optional<Payload> read() override {
    grpc::ByteBuffer buffer;
    stream_.Read(&buffer, given(on_read_));
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return has_read_.has_value(); });
    const bool has_read = *std::exchange(has_read_, std::nullopt);
    lock.unlock();
    const auto slices = std::make_shared<std::vector<grpc::Slice>>();
    if (!has_read || !buffer.Dump(slices.get()).ok()) return {};
    Payload request{{}, slices};
    for (const grpc::Slice& slice : *slices)
      request.pieces.emplace_back(reinterpret_cast<const char*>(slice.begin()), slice.size());
    return request;
  }

  void write(Payload message) override {
    const std::scoped_lock lock(mutex_);
    if (has_left_) return;
    unsent_.push_back(std::move(message));
    if (unsent_.size() == 1) stream_.Write(bytes_of(unsent_.front()), given(on_written_));
  }

  bool flush() override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return unsent_.empty(); });
    return !has_left_;
  }

  void write_last(Payload message) override { last_ = std::move(message); }

  [[nodiscard]] bool is_cancelled() const override {
    return is_done_ || context_.deadline() < std::chrono::system_clock::now();
  }

  [[nodiscard]] std::string_view authorization() const override {
    const auto found = context_.client_metadata().find("authorization");
    return found != context_.client_metadata().end() ? std::string_view(found->second.data(), found->second.size())
                                                     : "";
  }

 private:
  static void* given(Tag& tag) {
    note_given(&tag);
    return &tag;
  }

  void come(bool has_come) {
    if (!has_come) {  // the server has been shut down, and will say no more of this one
      holds_ = 1;
      let_go();
      return;
    }
    hub_.expect_call(is_named_);
    try {
      hub_.threads.run([this] { finish(answer()); });
    } catch (const std::system_error&) {
      finish(status_of({v1::REASON_OVER_QUOTA, "the system has no thread for another call"}));
    }
  }

  // Null if the service has no such method.
  [[nodiscard]] const google::protobuf::MethodDescriptor* method() const {
    if (is_named_) return crowd_service().FindMethodByName(NamedService::kMethod);
    static const std::string start = fmt::format("/{}/", crowd_service().full_name());
    const std::string& path = context_.method();
    return path.starts_with(start) ? crowd_service().FindMethodByName(path.substr(start.size())) : nullptr;
  }

  grpc::Status answer() {
    const google::protobuf::MethodDescriptor* const known = method();
    if (known == nullptr) return {grpc::UNIMPLEMENTED, "this server has no such method"};
    Metrics& metrics = hub_.api.hosting.metrics;
    try {
      run_call(hub_.api, known->name(), *this);
    } catch (const std::exception&) {
      const CallError error = current_error();
      metrics.count_call(known->name(), v1::Reason_Name(error.reason()));
      return status_of(error);
    }
    metrics.count_call(known->name(), "OK");
    return grpc::Status::OK;
  }

  // The one place where a failure becomes a gRPC status.
  grpc::Status status_of(const CallError& error) {
    context_.AddTrailingMetadata("droveway-reason", v1::Reason_Name(error.reason()));
    if (const auto tick = error.expected_tick())
      context_.AddTrailingMetadata("droveway-expected-tick", std::to_string(*tick));
    return {code_of(error.reason()), error.what()};
  }

  void finish(const grpc::Status& status) {
    flush();
    ++holds_;
    if (last_ && status.ok()) {
      stream_.WriteAndFinish(bytes_of(*last_), {}, status, given(on_finished_));
    } else {
      stream_.Finish(status, given(on_finished_));
    }
    let_go();
  }

  void have_read(bool has_read) {
    const std::scoped_lock lock(mutex_);
    has_read_ = has_read;
    changed_.notify_one();
  }

  void have_written(bool has_gone) {
    const std::scoped_lock lock(mutex_);
    has_left_ = !has_gone;
    unsent_.erase(unsent_.begin(), has_gone ? unsent_.begin() + 1 : unsent_.end());
    if (unsent_.empty()) {
      changed_.notify_one();
    } else {
      stream_.Write(bytes_of(unsent_.front()), given(on_written_));
    }
  }

  void let_go() {
    if (--holds_ > 0) return;
    GrpcCalls::Hub& hub = hub_;
    delete this;
    const std::scoped_lock lock(hub.mutex);
    if (--hub.calls == 0) hub.has_no_calls.notify_all();
  }

  GrpcCalls::Hub& hub_;
  bool is_named_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  std::optional<Payload> last_;
  std::atomic<int> holds_ = 2;  // its own thread, and on_done_
  std::atomic<bool> is_done_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<bool> has_read_;
  std::deque<Payload> unsent_;  // the first is on its way
  bool has_left_ = false;

  Tag on_come_ = [this](bool has_come) { come(has_come); };
  Tag on_read_ = [this](bool has_read) { have_read(has_read); };
  Tag on_written_ = [this](bool has_gone) { have_written(has_gone); };
  Tag on_finished_ = [this](bool /*has_gone*/) { let_go(); };
  Tag on_done_ = [this](bool /*always*/) {
    is_done_ = true;
    let_go();
  };
};

}  // namespace

void GrpcCalls::Hub::expect_call(bool is_named) {
  {
    const std::scoped_lock lock(mutex);
    ++calls;
  }
  (new GrpcCall(*this, is_named))->expect();
}

void GrpcCalls::Hub::poll() const {
  void* tag = nullptr;
  for (bool has_succeeded = false; queue->Next(&tag, &has_succeeded);) {
    note_taken(tag);
    const Tag act = *static_cast<Tag*>(tag);  // it may delete its call
    act(has_succeeded);
  }
}

GrpcCalls::GrpcCalls(Api& api, grpc::ServerBuilder& builder) : hub_(new Hub{api, builder.AddCompletionQueue()}) {
  builder.RegisterService(&hub_->named);
  builder.RegisterAsyncGenericService(&hub_->generic);
}

GrpcCalls::~GrpcCalls() = default;

void GrpcCalls::start() {
  // One may be busy with a large request.
  for (int count = std::clamp(core_count() / 2, 2, 8); count > 0; --count) {
    for (const bool is_named : {false, true}) hub_->expect_call(is_named);
    hub_->pollers.emplace_back(&Hub::poll, hub_.get());
  }
}

void GrpcCalls::stop() {
  {
    std::unique_lock lock(hub_->mutex);
    hub_->has_no_calls.wait(lock, [this] { return hub_->calls == 0; });
  }
  hub_->queue->Shutdown();
  hub_->poll();
  hub_->pollers.clear();
}

}  // namespace droveway
