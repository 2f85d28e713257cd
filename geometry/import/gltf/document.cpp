#include "geometry/import/gltf/document.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <absl/strings/escaping.h>

#include "geometry/import/gltf/compression.h"
#include "geometry/import/input.h"
#include "geometry/import/text.h"

namespace wary::importer::gltf {
namespace {

using namespace std::string_view_literals;

// An accessor with no buffer is all zeros, so nothing in the file bounds its size.
constexpr std::size_t kMaxUnbackedElements = 1 << 22;

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

Chunks split_glb(std::string_view bytes) {
  ByteReader header(bytes.substr(4), "the GLB header");
  if (const auto version = header.read<std::uint32_t>(); version != 2) {
    fail("is GLB version {}, and only version 2 is supported", version);
  }
  const std::size_t length = header.read<std::uint32_t>();
  if (length > bytes.size()) {
    fail("truncated: its header counts {} bytes, but it has {}", length, bytes.size());
  }
  ByteReader reader(bytes.substr(0, length), "a GLB chunk");
  reader.take(12);
  Chunks chunks;
  while (reader.remaining() >= 8) {
    const auto size = reader.read<std::uint32_t>();
    const std::string_view kind = reader.take(4);
    const std::string_view chunk = reader.take(size);
    if (kind == "JSON") chunks.json = chunk;
    if (kind == "BIN\0"sv && !chunks.binary) chunks.binary = chunk;
  }
  return chunks;
}

Json parse_json(std::string_view bytes) {
  std::string storage;
  const std::string json = valid_utf8(trimmed(decode_text(bytes, storage)));
  if (!json.starts_with('{') && !json.starts_with('/')) fail("not a glTF file: it is not JSON");
  try {
    return Json::parse(json, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // It starts with the library's "[code] ".
    fail("truncated or invalid JSON: {}", printable(message.substr(message.find(' ') + 1), 300));
  }
}

std::string percent_decoded(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    unsigned char byte = uri[i];
    if (uri[i] == '%' && i + 2 < uri.size()) {
      const char* const end = uri.data() + i + 3;
      if (unsigned char code = 0; std::from_chars(end - 2, end, code, 16).ptr == end && code != 0) {
        byte = code;
        i += 2;
      }
    }
    path.push_back(byte == '\\' ? '/' : static_cast<char>(byte));
  }
  return path;
}

std::string fetch(std::string_view uri, const ReadSibling& read_sibling) {
  if (uri.starts_with("data:")) {
    const std::size_t marker = uri.find(";base64,");
    if (marker == std::string_view::npos) fail("a buffer's data URI is not base64");
    const std::string_view encoded = uri.substr(marker + 8);
    std::string bytes;
    if (!absl::Base64Unescape({encoded.data(), encoded.size()}, &bytes)) {
      fail("a buffer's data URI is damaged");
    }
    return bytes;
  }
  const auto path = std::filesystem::path(percent_decoded(uri)).lexically_normal();
  if (path.empty() || path.is_absolute() || *path.begin() == ".." ||
      path.begin()->string().ends_with(':')) {
    fail("buffer {} is outside the file's folder; move it there, or export a GLB", excerpt(uri));
  }
  try {
    return read_sibling(path);
  } catch (const ImportError& error) {
    fail("its buffer {} {}", excerpt(path.string()), error.what());
  }
}

template <typename T>
double take_component(ByteReader& reader, bool normalized) {
  const double value = reader.read<T>();
  if (!normalized || std::is_floating_point_v<T>) return value;
  return std::max(value / std::numeric_limits<T>::max(), -1.0);
}

struct Component {
  std::size_t bytes;
  double (*take)(ByteReader&, bool normalized);
};

Component component_of(const Json& object) {
  switch (const std::size_t type = required_whole(object, "componentType")) {
    case 5120:
      return {1, take_component<std::int8_t>};
    case 5121:
      return {1, take_component<std::uint8_t>};
    case 5122:
      return {2, take_component<std::int16_t>};
    case 5123:
      return {2, take_component<std::uint16_t>};
    case 5125:
      return {4, take_component<std::uint32_t>};
    case 5126:
      return {4, take_component<float>};
    default:
      fail("componentType {} is not one of glTF's", type);
  }
}

}  // namespace

const Json& field(const Json& object, const char* key) {
  static const Json kAbsent;
  if (!object.is_object() && !object.is_null()) fail("what holds \"{}\" is not an object", key);
  const auto found = object.find(key);
  return found == object.end() ? kAbsent : *found;
}

const Json::array_t& list(const Json& object, const char* key) {
  static const Json::array_t kEmpty;
  const Json& value = field(object, key);
  if (value.is_null()) return kEmpty;
  if (!value.is_array()) fail("\"{}\" must be a list", key);
  return value.get_ref<const Json::array_t&>();
}

std::string text(const Json& object, const char* key) {
  const Json& value = field(object, key);
  if (value.is_null()) return {};
  if (!value.is_string()) fail("\"{}\" must be a string", key);
  return value.get<std::string>();
}

std::vector<double> reals(const Json& object, const char* key) {
  std::vector<double> values;
  for (const Json& value : list(object, key)) {
    if (!value.is_number()) fail("\"{}\" must hold numbers", key);
    values.push_back(value.get<double>());
  }
  return values;
}

std::size_t as_whole(const Json& value, const char* key) {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number >= 0x1p32 || number != std::floor(number)) {
    fail("\"{}\" must be a whole number from 0 to 4294967295", key);
  }
  return static_cast<std::size_t>(number);
}

std::optional<std::size_t> whole(const Json& object, const char* key) {
  const Json& value = field(object, key);
  return value.is_null() ? std::nullopt : std::optional(as_whole(value, key));
}

std::size_t required_whole(const Json& object, const char* key) {
  const std::optional<std::size_t> value = whole(object, key);
  if (!value) fail("\"{}\" is missing", key);
  return *value;
}

const Json& extension(const Json& object, const char* name) {
  return field(field(object, "extensions"), name);
}

struct Document::Layout {
  Component component;
  bool normalized = false;
  std::size_t width = 1;
  std::size_t count = 0;
};

Document::Document(std::string_view bytes, const ReadSibling& read_sibling)
    : read_sibling_(read_sibling) {
  const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes};
  root_ = parse_json(chunks.json);
  binary_chunk_ = chunks.binary;
  const Json& version = field(field(root_, "asset"), "version");
  if (version.is_null()) fail("not a glTF file: this JSON has no asset.version");
  const std::string spelled =
      version.is_number() ? version.dump() : text(root_["asset"], "version");
  if (!spelled.starts_with('2')) fail("is glTF {}, and only 2.x is supported", excerpt(spelled));
}

const Json& Document::item(const char* kind, std::size_t number) const {
  const Json::array_t& items = list(root_, kind);
  if (number >= items.size()) fail("{}[{}] is used, but there are {}", kind, number, items.size());
  return items[number];
}

std::string_view Document::buffer_bytes(std::size_t buffer) {
  if (const auto loaded = buffers_.find(buffer); loaded != buffers_.end()) return loaded->second;
  const Json& json = item("buffers", buffer);
  if (const std::string uri = text(json, "uri"); !uri.empty()) {
    return buffers_[buffer] = fetch(uri, read_sibling_);
  }
  if (const Json& needs = field(json, "extensions"); needs.is_object() && !needs.empty()) {
    fail("needs the extension {}, which Wary cannot decode", excerpt(needs.begin().key()));
  }
  if (buffer != 0 || !binary_chunk_) fail("buffers[{}] has no data", buffer);
  return *binary_chunk_;
}

std::string_view Document::view_bytes(std::size_t view) {
  const Json& json = item("bufferViews", view);
  const Json& compressed = extension(json, kMeshopt);
  if (compressed.is_null()) return stored_bytes(json, view);
  if (!decoded_views_.contains(view)) {
    decoded_views_[view] = decode_meshopt(stored_bytes(compressed, view), compressed);
  }
  return decoded_views_[view];
}

// `source` has a buffer and a range in it.
std::string_view Document::stored_bytes(const Json& source, std::size_t view) {
  const std::size_t buffer = required_whole(source, "buffer");
  const std::string_view bytes = buffer_bytes(buffer);
  const std::size_t offset = whole(source, "byteOffset").value_or(0);
  const std::size_t length = required_whole(source, "byteLength");
  if (offset + length > bytes.size()) {
    fail("truncated: buffers[{}] {} has {} bytes, but bufferViews[{}] needs {}", buffer,
         excerpt(text(item("buffers", buffer), "uri")), bytes.size(), view, offset + length);
  }
  return bytes.substr(offset, length);
}

// `source` has a bufferView and perhaps a byteOffset.
std::vector<double> Document::read_elements(const Json& source, const Layout& layout) {
  const std::size_t view = required_whole(source, "bufferView");
  const std::string_view bytes = view_bytes(view);
  const std::size_t offset = whole(source, "byteOffset").value_or(0);
  const std::size_t size = layout.width * layout.component.bytes;
  std::size_t stride = whole(item("bufferViews", view), "byteStride").value_or(0);
  if (stride == 0) stride = size;
  if (stride < size) fail("bufferViews[{}] has a byteStride shorter than its elements", view);
  if (layout.count > 0 && offset + (layout.count - 1) * stride + size > bytes.size()) {
    fail("an accessor runs past the end of bufferViews[{}]", view);
  }
  std::vector<double> values;
  values.reserve(layout.count * layout.width);
  for (std::size_t i = 0; i < layout.count; ++i) {
    ByteReader element(bytes.substr(offset + i * stride, size), "an accessor");
    while (element.remaining() > 0) {
      values.push_back(layout.component.take(element, layout.normalized));
    }
  }
  return values;
}

std::vector<double> Document::read_accessor(std::size_t accessor, std::size_t width) {
  const Json& json = item("accessors", accessor);
  const std::string type = width == 1    ? "SCALAR"
                           : width == 16 ? "MAT4"
                                         : fmt::format("VEC{}", width);
  if (text(json, "type") != type) fail("accessors[{}] must be of type {}", accessor, type);
  Layout layout{component_of(json), field(json, "normalized") == true, width,
                required_whole(json, "count")};
  const bool backed = whole(json, "bufferView").has_value();
  if (!backed && layout.count > kMaxUnbackedElements) fail("accessors[{}] has no data", accessor);
  std::vector<double> values =
      backed ? read_elements(json, layout) : std::vector<double>(layout.count * width);

  const Json& sparse = field(json, "sparse");
  if (sparse.is_null()) return values;
  const double count = static_cast<double>(layout.count);
  layout.count = required_whole(sparse, "count");
  const Json& indices = field(sparse, "indices");
  const auto places = read_elements(indices, {component_of(indices), false, 1, layout.count});
  const auto changes = read_elements(field(sparse, "values"), layout);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!(places[i] >= 0 && places[i] < count))
      fail("accessors[{}] has a bad sparse index", accessor);
    std::copy_n(&changes[i * width], width, &values[static_cast<std::size_t>(places[i]) * width]);
  }
  return values;
}

}  // namespace wary::importer::gltf
