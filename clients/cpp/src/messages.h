#pragma once

#include <span>

#include "clients/cpp/src/failure.h"
#include "droveway/droveway.h"
#include "droveway/v1/commands.pb.h"

// The C API's types, to and from messages. Each throws Failure for what a message cannot hold.
namespace droveway::client {

template <class T>
std::span<const T> array_of(const T* first, std::size_t count, const char* name) {
  return count == 0 ? std::span<const T>() : std::span(&required(first, name), count);
}

DwVec3 vec3_of(const v1::Vec3& message);
v1::Vec3 message_of(DwVec3 point);
v1::Shape message_of(const DwShape* shape);
v1::Agents message_of(const DwAgents* agents);
v1::Spawn message_of(const DwSpawn* spawn);
// Reads the level, if there is one. Either description may be null.
v1::World message_of(const DwSettings& settings, const DwWorldDesc* more, const DwMapOptionsDesc* level);

// Makes the message that is the field of that number.
google::protobuf::Message& part_of(google::protobuf::Message& whole, int number);

void parse_json(const char* json, google::protobuf::Message& message);

}  // namespace droveway::client
