#include "geometry/import/format.h"

#include <algorithm>
#include <array>
#include <optional>

#include "geometry/import/input.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"

namespace wary::importer {
namespace {

constexpr std::string_view kSupported =
    "Wary reads glTF, GLB, FBX, OBJ, STL, PLY and WAD, and PNG and RAW heightmaps";

struct Signature {
  std::string_view start;  // In lower case.
  std::string_view description;
  std::optional<Format> format;
};

// A format that people keep levels in, and that must be converted first.
struct Foreign {
  std::string_view extensions;             // Each is followed by a space.
  std::array<std::string_view, 4> starts;  // In lower case.
  std::string_view description;
  std::string_view remedy;
};

constexpr std::string_view kThroughBlender = "import it into Blender, and export glTF";

constexpr auto kForeign = std::to_array<Foreign>({
    {".blend .blend1 ",
     {"blender-", "blender_", "blender17"},
     "a Blender project",
     "in Blender, use File > Export > glTF 2.0"},
    {".dae .zae ",
     {"<collada"},
     "a Collada file",
     "export glTF or FBX instead, or run: assimp export FILE level.glb"},
    {".usd .usda .usdc .usdz ", {"#usda", "pxr-usdc"}, "a USD file", kThroughBlender},
    {".bsp .d3dbsp ",
     {"ibsp", "vbsp", "rbsp", "bsp2"},
     "a compiled BSP map",
     "export OBJ from the map's editor, or convert it with its game's tools"},
    {".map .vmf .rmf ",
     {"versioninfo"},
     "a Quake or Source map",
     "export OBJ from its editor, such as TrenchBroom"},
    {".tscn .scn .escn ",
     {"[gd_scene", "rsrc", "rscc"},
     "a Godot scene",
     "in Godot, use Scene > Export As > glTF 2.0 Scene"},
    {".unity .prefab .unitypackage ",
     {},
     "a Unity scene or asset",
     "export FBX with Unity's FBX Exporter"},
    {".umap .uasset ",
     {"\xC1\x83\x2A\x9E"},
     "an Unreal map or asset",
     "in Unreal, use File > Export All, and choose FBX"},
    {".rbxl .rbxlx .rbxm .rbxmx ",
     {"<roblox"},
     "a Roblox place or model",
     "in Roblox Studio, export it as OBJ"},
    {".ma .mb ", {"//maya ascii"}, "a Maya scene", "in Maya, export FBX"},
    {".max ", {}, "a 3ds Max scene", "in 3ds Max, export FBX"},
    {".c4d ", {}, "a Cinema 4D scene", "in Cinema 4D, export glTF or FBX"},
    {".skp ", {}, "a SketchUp model", "in SketchUp, export FBX, OBJ or STL"},
    {".abc ", {"ogawa"}, "an Alembic file", kThroughBlender},
    {".3ds .3mf .dxf .ifc .lwo .off .x .x3d ",
     {},
     "a mesh in a format that Wary does not read",
     "run: assimp export FILE level.glb"},
    {".mtl ", {"newmtl"}, "an OBJ's material library", "give the .obj file instead"},
});

constexpr auto kSignatures = std::to_array<Signature>({
    {"iwad", "a WAD", Format::kWad},
    {"pwad", "a WAD", Format::kWad},
    {"gltf", "a GLB", Format::kGltf},
    {"{", "JSON, as in a glTF", Format::kGltf},
    {"kaydara fbx", "an FBX", Format::kFbx},
    {"; fbx", "an FBX", Format::kFbx},
    {"ply", "a PLY", Format::kPly},
    {"solid", "an STL", Format::kStl},
    {"pk\x03\x04", "a ZIP or PK3 archive (unpack it first)"},
    {"\x1F\x8B", "gzip data (unpack it first)"},
    {"\x28\xB5\x2F\xFD", "Zstandard data (unpack it first)"},
    {"7z\xBC\xAF", "a 7-Zip archive (unpack it first)"},
    {"rar!", "a RAR archive (unpack it first)"},
    {"wad2", "a Quake texture WAD"},
    {"wad3", "a Half-Life texture WAD"},
    {"\x89png", "a PNG image"},
    {"\xFF\xD8\xFF", "a JPEG image"},
    {"%pdf", "a PDF"},
    {"<", "HTML or XML"},
});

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

// A file's first bytes in lower case, as they are and as text.
struct Opening {
  explicit Opening(std::string_view file)
      : bytes(lower_case(file.substr(0, 16))), text(lower_case(opening_text(file))) {}

  bool is(std::string_view start) const {
    if (start.empty()) return false;
    // XML's root element follows a declaration and perhaps comments.
    if (start.starts_with('<') && text.starts_with('<')) return text.find(start) != text.npos;
    return bytes.starts_with(start) || text.starts_with(start);
  }

  std::string bytes;
  std::string text;
};

std::optional<Signature> signature_of(std::string_view bytes, const Opening& opening) {
  if (is_binary_stl(bytes)) return Signature{"", "a binary STL", Format::kStl};
  for (const Signature& signature : kSignatures) {
    if (opening.is(signature.start)) return signature;
  }
  // A binary STL's header is free text, and a cut one is not recognised above.
  const bool text = opening.text.find('\0') == std::string::npos;
  if (text && starts_like_obj(opening.text)) return Signature{"", "an OBJ", Format::kObj};
  return std::nullopt;
}

// Many of these are XML, ZIP or gzip on the outside, so their extensions say more.
void refuse_if_foreign(const std::string& extension, const Opening& opening) {
  const auto refuse_where = [](const auto& matches) {
    const auto* found = std::find_if(kForeign.begin(), kForeign.end(), matches);
    if (found != kForeign.end()) fail("is {}; {}", found->description, found->remedy);
  };
  refuse_where([&](const Foreign& each) {
    return std::any_of(each.starts.begin(), each.starts.end(),
                       [&](std::string_view start) { return opening.is(start); });
  });
  refuse_where([&](const Foreign& each) {
    return !extension.empty() && each.extensions.find(extension + ' ') != std::string_view::npos;
  });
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
  const Opening opening(bytes);
  if (opening.is("version https://git-lfs")) fail("is a Git LFS pointer; run git lfs pull");
  const std::optional<Signature> found = signature_of(bytes, opening);
  const bool braces_but_not_json = extension == ".map" && opening.is("{");
  if (!found || !found->format || braces_but_not_json) refuse_if_foreign(extension, opening);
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
