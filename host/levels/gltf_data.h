#pragma once

#include <tiny_gltf.h>

#include <map>
#include <span>

#include "host/input_error.h"
#include "host/levels/gltf.h"

// Loads a glTF file, and reads its buffers. tinygltf checks few indices and no ranges, so these do.
// All throw InputError, naming no file.
namespace droveway::gltf {

[[noreturn]] void refuse_gltf(const std::string& why);

tinygltf::Model load_model(const std::filesystem::path& file, std::string_view bytes, const ReadBeside& read_beside);

template <class Part>
const Part& part_at(const std::vector<Part>& parts, int index, const std::string& kind) {
  if (index < 0 || index >= std::ssize(parts)) refuse_gltf("there is no " + kind + " " + std::to_string(index));
  return parts[index];
}

// The elements of one accessor, as numbers. The model must outlive it.
class Accessor {
 public:
  Accessor(const tinygltf::Model& model, int index, int type);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] double at(std::size_t element, int part = 0) const;

 private:
  std::size_t size_;
  int component_;
  bool is_normalised_;
  std::size_t stride_ = 0;
  std::span<const unsigned char> bytes_;                          // none if the elements are zeros
  std::map<std::size_t, std::span<const unsigned char>> sparse_;  // elements that are replaced
};

}  // namespace droveway::gltf
