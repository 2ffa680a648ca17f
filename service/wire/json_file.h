#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <filesystem>
#include <string>

namespace droveway {

// Parses a file's proto3 JSON into a message that has a `version`, and refuses one past `newest`.
// Throws InputError, naming the file and line.
void parse_json_file(const std::filesystem::path& file, const std::string& json, std::uint32_t newest,
                     google::protobuf::Message& message);

}  // namespace droveway
