#pragma once

#include <google/protobuf/util/json_util.h>

#include <stdexcept>
#include <string>

#include "service/wire/parse_request.h"

namespace droveway {

template <class Message>
Message from_json(const std::string& json) {
  Message message;
  const auto status = google::protobuf::util::JsonStringToMessage(json, &message);
  if (!status.ok()) throw std::runtime_error(status.ToString());
  return message;
}

// As the server takes them from a request's bytes.
template <class Request>
TickCommands commands_of(const Request& request) {
  Request rest;
  return parse_request(request.SerializeAsString(), rest);
}

}  // namespace droveway
