// The tree of records that an FBX file holds, whether as text or binary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace wary::importer::fbx {

// Left as stored until it is asked for: most arrays are normals, UVs and animation.
struct Array {
  static constexpr char kText = 't';

  char type = kText;  // Or a binary file's letter for its elements.
  bool deflated = false;
  std::size_t count = 0;
  std::string_view bytes;
};

using Value = std::variant<std::int64_t, double, std::string_view, Array>;

// Borrows from the file. Asking for a value of the wrong kind throws ImportError.
struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  // The first of that name, or an empty record.
  const Record& operator[](std::string_view child) const;

  std::int64_t integer(std::size_t i) const;
  double real(std::size_t i) const;
  std::string_view text(std::size_t i) const;  // Empty if it is absent or not text.
  std::vector<double> array() const;           // Empty if the record is.
};

// A nameless record, with the file's sections under it. Text may be decoded into `storage`.
// Refuses a version from before 7, which lays its objects out differently.
Record parse_records(std::string_view bytes, std::string& storage);

}  // namespace wary::importer::fbx
