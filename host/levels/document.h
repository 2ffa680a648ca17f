#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "host/input_error.h"

// XML and JSON as one kind of tree, whose every part knows its line.
namespace droveway {

// An element, or an object. Names and keys are in lower case, with no underscores.
//
// In JSON an object is named by its key, or by its array's, and an array of numbers is one value with commas.
// In XML an element's text is the value "text".
struct Node {
  std::shared_ptr<const std::filesystem::path> file;
  int line = 0;
  std::string name;
  std::map<std::string, std::string, std::less<>> values;
  std::vector<Node> children;

  [[nodiscard]] bool has(std::string_view key) const { return values.contains(key); }
  // Empty if it is absent.
  [[nodiscard]] std::string_view text(std::string_view key) const;
  // The first, or null.
  [[nodiscard]] const Node* child(std::string_view called) const;
  // From this one's folder. It may have been saved on Windows.
  [[nodiscard]] std::filesystem::path file_named_by(std::string_view key) const;

  // These throw InputError, naming the file and line.
  [[nodiscard]] double number(std::string_view key, double if_absent = 0) const;
  [[nodiscard]] std::int64_t whole(std::string_view key, std::int64_t least, std::int64_t most) const;
  [[nodiscard]] bool flag(std::string_view key) const;
  [[noreturn]] void refuse(std::string_view why, Refusal refusal = Refusal::kInvalidValue) const;
};

// As a node's names and keys are spelled.
std::string plain_key(std::string_view key);

// Tells XML from JSON by the first character. Throws InputError, naming the file and line.
Node parse_document(const std::filesystem::path& file, std::string_view text);

}  // namespace droveway
