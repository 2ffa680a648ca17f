#include "host/levels/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "host/levels/lines.h"
#include "host/levels/text_file.h"

namespace droveway {
namespace {

constexpr std::size_t kMostDepth = 128;
constexpr std::size_t kMostNodes = std::size_t{1} << 22;

// Makes nodes for one file, in the order of their places in it.
class NodeMaker {
 public:
  NodeMaker(const std::filesystem::path& file, std::string_view text)
      : file_(std::make_shared<const std::filesystem::path>(file)), text_(text) {}

  Node make(std::string name, std::ptrdiff_t offset, std::size_t depth) {
    if (depth > kMostDepth || ++count_ > kMostNodes) {
      refuse(offset, fmt::format("there are over {} parts, or they are nested over {} deep", kMostNodes, kMostDepth),
             Refusal::kOverLimit);
    }
    return {.file = file_, .line = line_at(offset), .name = std::move(name)};
  }

  [[noreturn]] void refuse(std::ptrdiff_t offset, std::string_view why, Refusal refusal = Refusal::kInvalidValue) {
    refuse_file(*file_, line_at(offset), why, refusal);
  }

 private:
  int line_at(std::ptrdiff_t offset) {
    for (; counted_ < std::min(offset, std::ssize(text_) - 1); ++counted_) {
      if (text_[counted_] == '\n' || (text_[counted_] == '\r' && text_[counted_ + 1] != '\n')) ++line_;
    }
    return line_;
  }

  std::shared_ptr<const std::filesystem::path> file_;
  std::string_view text_;
  std::ptrdiff_t counted_ = 0;
  int line_ = 1;
  std::size_t count_ = 0;
};

Node node_of(const pugi::xml_node& element, NodeMaker& maker, std::size_t depth) {
  Node node = maker.make(plain_key(element.name()), element.offset_debug(), depth);
  for (const pugi::xml_attribute& attribute : element.attributes()) {
    node.values[plain_key(attribute.name())] = attribute.value();
  }
  for (const pugi::xml_node& part : element.children()) {
    if (part.type() == pugi::node_element) {
      node.children.push_back(node_of(part, maker, depth + 1));
    } else {
      node.values["text"] += part.value();
    }
  }
  return node;
}

Node parse_xml(std::string_view text, NodeMaker& maker) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) maker.refuse(result.offset, fmt::format("not valid XML: {}", result.description()));
  return node_of(document.document_element(), maker, 0);
}

// Takes nlohmann's SAX events, since its own tree keeps no lines.
class JsonBuilder {
 public:
  JsonBuilder(std::string_view text, NodeMaker& maker) : in_(std::string(text)), maker_(maker) {}

  Node build() && {
    nlohmann::json::sax_parse(in_, this, nlohmann::json::input_format_t::json, true, true);
    return std::move(root_);
  }

  static bool null() { return true; }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return true; }
  bool boolean(bool value) { return string(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return string(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return string(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& text) { return string(text); }

  bool string(const std::string& text) {
    const auto [entry, is_new] = open_.back().node.values.try_emplace(open_.back().key, text);
    if (!is_new) entry->second.append(",").append(text);
    return true;
  }

  bool key(const std::string& text) {
    open_.back().key = plain_key(text);
    return true;
  }

  bool start_object(std::size_t /*size*/) {
    const auto offset = static_cast<std::ptrdiff_t>(in_.tellg()) - 1;
    open_.push_back({maker_.make(open_.empty() ? "" : open_.back().key, offset, open_.size())});
    return true;
  }

  bool end_object() {
    Node node = std::move(open_.back().node);
    open_.pop_back();
    (open_.empty() ? root_ : open_.back().node.children.emplace_back()) = std::move(node);
    return true;
  }

  static bool start_array(std::size_t /*size*/) { return true; }
  static bool end_array() { return true; }

  bool parse_error(std::size_t offset, const std::string& /*token*/, const nlohmann::json::exception& error) {
    std::string_view why = error.what();
    if (const std::size_t dash = why.find(" - "); dash != std::string_view::npos) why.remove_prefix(dash + 3);
    maker_.refuse(
        static_cast<std::ptrdiff_t>(offset) - 1,
        fmt::format("not valid JSON: {}", why.substr(0, std::min<std::size_t>(why.find("; last read"), 100))));
  }

 private:
  struct Open {
    Node node;
    std::string key;
  };

  std::istringstream in_;
  NodeMaker& maker_;
  std::vector<Open> open_;
  Node root_;
};

std::string_view trimmed(std::string_view text) {
  const std::vector<std::string_view> words = words_of(text);
  return words.size() == 1 ? words[0] : text;
}

}  // namespace

std::string_view Node::text(std::string_view key) const {
  const auto found = values.find(key);
  return found == values.end() ? std::string_view() : found->second;
}

const Node* Node::child(std::string_view called) const {
  const auto found = std::ranges::find(children, called, &Node::name);
  return found == children.end() ? nullptr : &*found;
}

std::filesystem::path Node::file_named_by(std::string_view key) const {
  std::string path(text(key));
  std::ranges::replace(path, '\\', '/');
  return file->parent_path() / path;
}

double Node::number(std::string_view key, double if_absent) const {
  if (!has(key)) return if_absent;
  const double value = number_in<double>(trimmed(text(key))).value_or(NAN);
  if (!(std::abs(value) <= 1e10)) refuse(fmt::format("{} must be a number, not {}", key, excerpt(text(key))));
  return value;
}

std::int64_t Node::whole(std::string_view key, std::int64_t least, std::int64_t most) const {
  if (!has(key)) refuse(fmt::format("{} is missing", key));
  const double value = number(key);
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
    refuse(fmt::format("{} must be a whole number from {} to {}, not {}", key, least, most, excerpt(text(key))));
  }
  return static_cast<std::int64_t>(value);
}

bool Node::flag(std::string_view key) const {
  const std::string_view word = trimmed(text(key));
  if (is_word(word, "true") || is_word(word, "yes") || word == "1") return true;
  if (!has(key) || is_word(word, "false") || is_word(word, "no") || word == "0") return false;
  refuse(fmt::format("{} must be true or false, not {}", key, excerpt(word)));
}

void Node::refuse(std::string_view why, Refusal refusal) const { refuse_file(*file, line, why, refusal); }

std::string plain_key(std::string_view key) {
  std::string plain;
  for (const unsigned char letter : key) {
    if (letter != '_') plain += static_cast<char>(std::tolower(letter));
  }
  return plain;
}

Node parse_document(const std::filesystem::path& file, std::string_view text) {
  NodeMaker maker(file, text);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) refuse_file(file, 0, "the file is empty");
  if (text[first] == '<') return parse_xml(text, maker);
  if (text[first] != '{') maker.refuse(static_cast<std::ptrdiff_t>(first), "expected an XML element or a JSON object");
  return JsonBuilder(text, maker).build();
}

}  // namespace droveway
