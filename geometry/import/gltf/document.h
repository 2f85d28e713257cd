// A glTF or GLB file: its JSON, and the numbers in its buffers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "geometry/import/readers.h"

namespace wary::importer::gltf {

using Json = nlohmann::json;

// Typed fields of a JSON object. One of the wrong type is an ImportError that names it; an absent
// one is null, empty or nothing.
const Json& field(const Json& object, const char* key);
const Json::array_t& list(const Json& object, const char* key);
std::string text(const Json& object, const char* key);
std::vector<double> reals(const Json& object, const char* key);
std::optional<std::size_t> whole(const Json& object, const char* key);
std::size_t required_whole(const Json& object, const char* key);
std::size_t as_whole(const Json& value, const char* key);
const Json& extension(const Json& object, const char* name);

// Buffers are read when first needed, so one that holds only images may be missing.
class Document {
 public:
  // Borrows both arguments.
  Document(std::string_view bytes, const ReadSibling& read_sibling);

  const Json& root() const { return root_; }
  // An item of a top-level list, such as "nodes".
  const Json& item(const char* kind, std::size_t number) const;

  std::string_view view_bytes(std::size_t view);

  // An accessor's elements, of `width` components each, dequantized and with sparse ones in place.
  std::vector<double> read_accessor(std::size_t accessor, std::size_t width);

 private:
  struct Layout;

  std::string_view buffer_bytes(std::size_t buffer);
  std::string_view stored_bytes(const Json& source, std::size_t view);
  std::vector<double> read_elements(const Json& source, const Layout& layout);

  const ReadSibling& read_sibling_;
  Json root_;
  std::optional<std::string_view> binary_chunk_;
  std::map<std::size_t, std::string> buffers_;
  std::map<std::size_t, std::string> decoded_views_;
};

}  // namespace wary::importer::gltf
