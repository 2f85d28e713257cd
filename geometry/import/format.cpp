#include "geometry/import/format.h"

#include <algorithm>
#include <array>
#include <optional>

#include "geometry/import/input.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"

namespace wary::importer {
namespace {

constexpr std::string_view kSupported = "Wary reads glTF, GLB, FBX, OBJ, STL, PLY and WAD";

struct Signature {
  std::string_view start;  // In lower case.
  std::string_view description;
  std::optional<Format> format;
};

constexpr std::array<Signature, 21> kSignatures{{
    {"iwad", "a WAD", Format::kWad},
    {"pwad", "a WAD", Format::kWad},
    {"gltf", "a GLB", Format::kGltf},
    {"{", "JSON, as in a glTF", Format::kGltf},
    {"kaydara fbx", "an FBX", Format::kFbx},
    {"; fbx", "an FBX", Format::kFbx},
    {"ply", "a PLY", Format::kPly},
    {"solid", "an STL", Format::kStl},
    {"version https://git-lfs", "a Git LFS pointer (run git lfs pull)"},
    {"pk\x03\x04", "a ZIP or PK3 archive (unpack it first)"},
    {"\x1F\x8B", "gzip data (unpack it first)"},
    {"7z\xBC\xAF", "a 7-Zip archive (unpack it first)"},
    {"rar!", "a RAR archive (unpack it first)"},
    {"blender-", "a Blender project (export it first)"},
    {"blender_", "a Blender project (export it first)"},
    {"wad2", "a Quake texture WAD"},
    {"wad3", "a Half-Life texture WAD"},
    {"\x89png", "a PNG image"},
    {"\xFF\xD8\xFF", "a JPEG image"},
    {"%pdf", "a PDF"},
    {"<", "HTML or XML"},
}};

// OBJ has no signature, but few statements can be the first after its comments.
bool starts_like_obj(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const std::string_view word = take_word(line);
    if (word.empty() || word.starts_with('#')) continue;
    constexpr std::array<std::string_view, 8> kOpeners{"mtllib", "usemtl", "o",  "g",
                                                       "s",      "v",      "vn", "vt"};
    return std::find(kOpeners.begin(), kOpeners.end(), word) != kOpeners.end();
  }
  return false;
}

std::optional<Signature> signature_of(std::string_view bytes) {
  if (is_binary_stl(bytes)) return Signature{"", "a binary STL", Format::kStl};
  const std::string start = lower_case(opening_text(bytes));
  for (const Signature& signature : kSignatures) {
    if (start.starts_with(signature.start)) return signature;
  }
  // A binary STL's header is free text, and a cut one is not recognised above.
  const bool text = start.find('\0') == std::string::npos;
  if (text && starts_like_obj(start)) return Signature{"", "an OBJ", Format::kObj};
  return std::nullopt;
}

std::optional<Format> format_named(std::string_view extension) {
  if (extension == ".gltf" || extension == ".glb") return Format::kGltf;
  if (extension == ".fbx") return Format::kFbx;
  if (extension == ".obj") return Format::kObj;
  if (extension == ".stl") return Format::kStl;
  if (extension == ".ply") return Format::kPly;
  if (extension == ".wad") return Format::kWad;
  return std::nullopt;
}

}  // namespace

Format format_of(const std::filesystem::path& file, std::string_view bytes) {
  if (bytes.empty()) fail("is empty");
  const std::string extension = lower_case(file.extension().string());
  const std::optional<Format> named = format_named(extension);
  const std::optional<Signature> found = signature_of(bytes);
  if (!found) {
    if (!named) fail("is of an unknown type; {}, named with those extensions", kSupported);
    return *named;
  }
  if (!found->format) fail("is {}, not a level; {}", found->description, kSupported);
  if (named && named != found->format) {
    fail("is named {}, but holds {}; correct its extension", extension, found->description);
  }
  return *found->format;
}

}  // namespace wary::importer
