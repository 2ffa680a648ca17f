#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clients/cpp/src/session.h"

struct DwWorld {
  std::string id;
  std::uint64_t tick = 0;
  std::unique_ptr<droveway::client::Session> session;
  google::protobuf::RepeatedPtrField<droveway::v1::Command> queued;
  // A step that the server may or may not have made, and that must therefore be sent again as it was.
  std::optional<droveway::v1::StepRequest> unanswered;
  std::optional<droveway::v1::SendCommandsRequest> unflushed;  // likewise
  std::uint64_t flushes = 0;
  std::optional<droveway::v1::View> view;

  // The last question's answer.
  std::string text;
  std::vector<DwVec3> corners;
  google::protobuf::RepeatedField<bool> takes_link;
  std::vector<std::uint64_t> link_ids;
  std::vector<std::uint64_t> agent_ids;
  DwAnswer answer{};
  DwExplanation explanation{};
};

struct DwWatcher {
  std::unique_ptr<droveway::client::FrameSource> source;
};
