#include "host/levels/gltf_data.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "host/levels/lines.h"

namespace droveway::gltf {
namespace {

namespace fs = std::filesystem;
using Bytes = std::span<const unsigned char>;

constexpr int kDeepestJson = 128;
constexpr std::size_t kGlbHeaderBytes = 20;

template <class Number>
double number_at(Bytes bytes, int part, bool is_normalised) {
  Number number{};
  std::memcpy(&number, &bytes[part * sizeof(Number)], sizeof(Number));
  const auto value = static_cast<double>(number);
  return is_normalised ? std::max(value / static_cast<double>(std::numeric_limits<Number>::max()), -1.0) : value;
}

double component_at(Bytes bytes, int part, int component, bool is_normalised) {
  switch (component) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return number_at<std::int8_t>(bytes, part, is_normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return number_at<std::uint8_t>(bytes, part, is_normalised);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return number_at<std::int16_t>(bytes, part, is_normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return number_at<std::uint16_t>(bytes, part, is_normalised);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return number_at<std::uint32_t>(bytes, part, is_normalised);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return number_at<float>(bytes, part, false);
    default:
      refuse_gltf(fmt::format("an accessor has the componentType {}, which glTF does not allow", component));
  }
}

std::size_t bytes_in(int component) { return std::max(tinygltf::GetComponentSizeInBytes(component), 1); }

// So many elements of a view, from an offset.
Bytes bytes_of(const tinygltf::Model& model, int view_index, std::size_t offset, std::size_t count, std::size_t stride,
               std::size_t element) {
  const tinygltf::BufferView& view = part_at(model.bufferViews, view_index, "buffer view");
  const Bytes buffer = part_at(model.buffers, view.buffer, "buffer").data;
  const auto fits = [](std::size_t start, std::size_t size, std::size_t room) {
    return start <= room && size <= room - start;
  };
  if (!fits(view.byteOffset, view.byteLength, buffer.size()) || count > view.byteLength ||
      (count > 0 && !fits(offset, (count - 1) * stride + element, view.byteLength))) {
    refuse_gltf(fmt::format("an accessor runs past the end of buffer view {}, or that past its buffer", view_index));
  }
  return count == 0 ? Bytes() : buffer.subspan(view.byteOffset + offset);
}

std::string_view json_of(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return bytes;
  if (bytes.size() < kGlbHeaderBytes) refuse_gltf("the GLB ends too soon");
  const Bytes header(reinterpret_cast<const unsigned char*>(bytes.data()), kGlbHeaderBytes);
  const auto word = [&](int index) { return static_cast<std::size_t>(number_at<std::uint32_t>(header, index, false)); };
  if (word(1) != 2) refuse_gltf(fmt::format("this is glTF {}; export it as glTF 2", word(1)));
  if (word(2) > bytes.size() || kGlbHeaderBytes + word(3) > word(2)) refuse_gltf("the GLB ends too soon");
  return bytes.substr(kGlbHeaderBytes, word(3));
}

// tinygltf recurses once for each level.
void check_depth(std::string_view json) {
  int depth = 0;
  bool is_in_text = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char letter = json[at];
    if (letter == '\\') ++at;
    if (letter == '"') is_in_text = !is_in_text;
    if (!is_in_text) depth += (letter == '[' || letter == '{' ? 1 : 0) - (letter == ']' || letter == '}' ? 1 : 0);
    if (depth > kDeepestJson)
      throw InputError(Refusal::kOverLimit, fmt::format("the JSON is nested over {} deep", kDeepestJson));
  }
}

// Images are never read.
tinygltf::FsCallbacks callbacks_for(const ReadBeside& read_beside) {
  const auto exists = [](const std::string& name, void* /*reader*/) {
    return !name.starts_with("./") && name.find("data:image") == std::string::npos &&
           !is_one_of(fs::path(name).extension().string(), {".png", ".jpg", ".jpeg", ".webp", ".avif", ".ktx", ".ktx2",
                                                            ".dds", ".tga", ".bmp", ".exr", ".hdr"});
  };
  const auto read = [](std::vector<unsigned char>* into, std::string* error, const std::string& name, void* reader) {
    try {
      const std::string bytes = (*static_cast<const ReadBeside*>(reader))(name);
      into->assign(bytes.begin(), bytes.end());
      return true;
    } catch (const InputError& why) {
      *error += why.what();
      return false;
    }
  };
  return {exists, [](const std::string& name, void* /*reader*/) { return name; }, read, nullptr,
          const_cast<ReadBeside*>(&read_beside)};
}

}  // namespace

void refuse_gltf(const std::string& why) { throw InputError(Refusal::kInvalidValue, why); }

tinygltf::Model load_model(const fs::path& file, std::string_view bytes, const ReadBeside& read_beside) {
  const std::string_view json = json_of(bytes);
  check_depth(json);
  tinygltf::TinyGLTF loader;
  loader.SetFsCallbacks(callbacks_for(read_beside));
  loader.SetImageLoader([](auto...) { return true; }, nullptr);
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const std::string folder = fs::absolute(file).parent_path().string();
  const char* const start = std::to_address(bytes.begin());
  const auto size = static_cast<unsigned>(bytes.size());
  bool has_loaded = false;
  try {
    has_loaded = json.size() == bytes.size()
                     ? loader.LoadASCIIFromString(&model, &error, &warning, start, size, folder)
                     : loader.LoadBinaryFromMemory(&model, &error, &warning,
                                                   reinterpret_cast<const unsigned char*>(start), size, folder);
  } catch (const std::logic_error& thrown) {
    error = thrown.what();
  }
  for (const std::string& extension : model.extensionsRequired) {
    if (extension.ends_with("_compression"))
      refuse_gltf(fmt::format("its meshes are packed with {}; export it without compression", excerpt(extension)));
  }
  if (!has_loaded)
    refuse_gltf(fmt::format("not valid glTF: {:?}", error.substr(0, std::min<std::size_t>(error.find('\n'), 300))));
  if (!model.asset.version.starts_with('2'))
    refuse_gltf(fmt::format("this is glTF {}; export it as glTF 2", excerpt(model.asset.version)));
  return model;
}

Accessor::Accessor(const tinygltf::Model& model, int index, int type) {
  const tinygltf::Accessor& given = part_at(model.accessors, index, "accessor");
  if (given.type != type) refuse_gltf(fmt::format("accessor {} is not of the type that its use calls for", index));
  size_ = given.count;
  component_ = given.componentType;
  is_normalised_ = given.normalized;
  const std::size_t element = bytes_in(component_) * tinygltf::GetNumComponentsInType(type);
  if (given.bufferView >= 0) {
    stride_ = std::max(element, part_at(model.bufferViews, given.bufferView, "buffer view").byteStride);
    bytes_ = bytes_of(model, given.bufferView, given.byteOffset, size_, stride_, element);
  }
  if (!given.sparse.isSparse) return;
  const auto& [count, is_sparse, places, values] = given.sparse;
  const std::size_t place_bytes = bytes_in(places.componentType);
  const Bytes at = bytes_of(model, places.bufferView, places.byteOffset, count, place_bytes, place_bytes);
  const Bytes replacements = bytes_of(model, values.bufferView, values.byteOffset, count, element, element);
  for (int entry = 0; entry < count; ++entry) {
    const double place = component_at(at, entry, places.componentType, false);
    if (!(place >= 0 && place < static_cast<double>(size_)))
      refuse_gltf(fmt::format("accessor {} replaces an element that it does not have", index));
    sparse_[static_cast<std::size_t>(place)] = replacements.subspan(entry * element);
  }
}

double Accessor::at(std::size_t element, int part) const {
  if (element >= size_) refuse_gltf(fmt::format("element {} is past the {} of its accessor", element, size_));
  if (const auto found = sparse_.find(element); found != sparse_.end())
    return component_at(found->second, part, component_, is_normalised_);
  return bytes_.empty() ? 0 : component_at(bytes_.subspan(element * stride_), part, component_, is_normalised_);
}

}  // namespace droveway::gltf
