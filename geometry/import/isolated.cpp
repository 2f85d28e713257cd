// Carries an imported level from the child that parsed it to the parent, as plain bytes.
#include <algorithm>
#include <type_traits>

#include "geometry/import/child_process.h"
#include "geometry/import/input.h"
#include "geometry/import/readers.h"

namespace wary {
namespace {

// Lists the fields once, for a Packer or an Unpacker.
template <typename Archive>
void transfer(Archive& archive, ImportedLevel& imported) {
  archive.value(imported.level.frame);
  const auto transfer_mesh = [&](Mesh& mesh) {
    archive.array(mesh.name);
    archive.array(mesh.vertices);
    archive.array(mesh.indices);
    archive.value(mesh.surface);
    archive.value(mesh.prefab);
    archive.array(mesh.area);
  };
  archive.list(imported.level.meshes, transfer_mesh);
  archive.list(imported.water, transfer_mesh);
  archive.list(imported.level.parts, [&](Part& part) {
    archive.array(part.name);
    archive.array(part.mesh);
    archive.value(part.transform);
    archive.value(part.enabled);
    archive.value(part.door);
  });
  archive.list(imported.level.links, [&](Link& link) {
    archive.array(link.name);
    archive.value(link.start);
    archive.value(link.end);
    archive.value(link.one_way);
    archive.value(link.seconds);
    archive.value(link.enabled);
    archive.array(link.area);
  });
  archive.list(imported.level.volumes, [&](Volume& volume) {
    archive.array(volume.name);
    archive.value(volume.transform);
    archive.array(volume.area);
    archive.value(volume.water);
  });
  archive.list(imported.level.terrains, [&](Terrain& terrain) {
    archive.array(terrain.name);
    archive.value(terrain.origin);
    archive.value(terrain.spacing);
    archive.value(terrain.columns);
    archive.array(terrain.heights);
    archive.value(terrain.other_diagonal);
  });
  archive.list(imported.warnings, [&](std::string& warning) { archive.array(warning); });
}

struct Packer {
  std::string bytes;

  template <typename T>
  void value(const T& item) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
  }
  template <typename Array>
  void array(const Array& items) {
    value(items.size());
    bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
  }
  template <typename T, typename Visit>
  void list(std::vector<T>& items, Visit visit) {
    value(items.size());
    std::for_each(items.begin(), items.end(), visit);
  }
};

// Believes no count, since a damaged file may have corrupted the child's memory.
struct Unpacker {
  importer::ByteReader reader;

  template <typename T>
  void value(T& item) {
    item = reader.read<T>();
  }
  template <typename Array>
  void array(Array& items) {
    const std::size_t count = std::min(reader.read<std::size_t>(), reader.remaining() + 1);
    const std::string_view bytes = reader.take(count * sizeof items[0]);
    items.resize(count);
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(items.data()));
  }
  template <typename T, typename Visit>
  void list(std::vector<T>& items, Visit visit) {
    for (auto count = reader.read<std::size_t>(); count > 0; --count) visit(items.emplace_back());
  }
};

ImportedLevel unpack(std::string_view bytes) {
  Unpacker unpacker{{bytes, "the parser's result"}};
  ImportedLevel imported;
  transfer(unpacker, imported);
  const auto is_damaged = [](const Mesh& mesh) {
    const auto missing = [&](std::uint32_t index) { return index >= mesh.vertices.size(); };
    return std::ranges::any_of(mesh.indices, missing);
  };
  if (std::ranges::any_of(imported.level.meshes, is_damaged) ||
      std::ranges::any_of(imported.water, is_damaged)) {
    importer::fail("the parser's result is damaged");
  }
  return imported;
}

}  // namespace

ImportedLevel import_level_isolated(const std::filesystem::path& file, const ImportOptions& options,
                                    const ImportLimits& limits) try {
  const auto parse = [&] {
    ImportedLevel imported = importer::read_level(file, options);
    Packer packer;
    transfer(packer, imported);
    return std::move(packer.bytes);
  };
  return unpack(importer::run_in_child(parse, limits));
} catch (const ImportError& error) {
  throw importer::error_in(file, error.what());
}

}  // namespace wary
