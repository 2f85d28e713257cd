#include "tests/geometry/import/fbx_sketch.h"

#include <fmt/format.h>
#include <zlib.h>

#include "tests/geometry/import/samples.h"

namespace wary::test {
namespace {

using Record = FbxSketch::Record;
using namespace std::string_literals;

Record record_of(const FbxSketch::Properties& properties) {
  Record list{"Properties70"};
  for (const auto& [name, numbers] : properties) {
    Record& property = list.children.emplace_back(Record{"P", {name, ""s, ""s, "A"s}});
    property.values.insert(property.values.end(), numbers.begin(), numbers.end());
  }
  return list;
}

std::string u32(std::size_t value) { return bytes_of({static_cast<std::uint32_t>(value)}); }

struct AsText {
  std::string operator()(std::int64_t value) const { return fmt::to_string(value); }
  std::string operator()(double value) const { return fmt::to_string(value); }
  std::string operator()(const std::string& value) const { return '"' + value + '"'; }
  std::string operator()(const FbxSketch::Numbers& values) const {
    return fmt::format("*{} {{\na: {}\n}}", values.size(), fmt::join(values, ","));
  }
};

struct AsBinary {
  std::string operator()(std::int64_t value) const { return 'L' + bytes_of({value}); }
  std::string operator()(double value) const { return 'D' + bytes_of({value}); }
  std::string operator()(std::string value) const {
    if (const std::size_t at = value.find("::"); at != std::string::npos) {
      value = value.substr(at + 2) + "\0\1"s + value.substr(0, at);
    }
    return 'S' + u32(value.size()) + value;
  }
  std::string operator()(const FbxSketch::Numbers& values) const {
    uLongf size = compressBound(8 * values.size());
    std::string bytes(size, '\0');
    compress(reinterpret_cast<Bytef*>(bytes.data()), &size,
             reinterpret_cast<const Bytef*>(values.data()), 8 * values.size());
    return 'd' + u32(values.size()) + u32(1) + u32(size) + bytes.substr(0, size);
  }
};

void write_text(const Record& record, std::string& out) {
  out += record.name + ':';
  for (const auto& value : record.values) {
    out += (&value == &record.values.front() ? " " : ", ") + std::visit(AsText{}, value);
  }
  out += record.children.empty() ? "\n" : " {\n";
  for (const Record& child : record.children) write_text(child, out);
  if (!record.children.empty()) out += "}\n";
}

// Sizes are `width` bytes long.
void write_binary(const std::vector<Record>& records, std::size_t width, std::string& out) {
  const auto size = [&](std::uint64_t value) { return bytes_of({value}).substr(0, width); };
  for (const Record& record : records) {
    std::string values;
    for (const auto& value : record.values) values += std::visit(AsBinary{}, value);
    const std::size_t start = out.size();
    out += size(0) + size(record.values.size()) + size(values.size());
    out += static_cast<char>(record.name.size()) + record.name + values;
    if (!record.children.empty()) write_binary(record.children, width, out);
    out.replace(start, width, size(out.size()));
  }
  out.append(3 * width + 1, '\0');
}

}  // namespace

FbxSketch::Id FbxSketch::add(Id owner, const std::string& type, const std::string& name,
                             const std::string& kind, std::vector<Record> fields) {
  const Id id = std::ssize(objects_) + 1;
  objects_.push_back({type, {id, type + "::" + name, kind}, std::move(fields)});
  link(id, owner);
  return id;
}

FbxSketch::Id FbxSketch::model(Id owner, const std::string& name, const Properties& properties,
                               const std::string& kind) {
  return add(owner, "Model", name, kind, {record_of(properties)});
}

FbxSketch::Id FbxSketch::triangle(Id owner) {
  return add(owner, "Geometry", "", "Mesh",
             {{"Vertices", {Numbers{1, 0, 0, 0, 1, 0, 0, 0, 1}}},
              {"PolygonVertexIndex", {Numbers{0, 1, -3}}}});
}

void FbxSketch::link(Id member, Id owner) { links_.push_back({"C", {"OO"s, member, owner}}); }

std::vector<Record> FbxSketch::sections() const {
  const Record defaults{"PropertyTemplate", {"FbxNode"s}, {record_of(model_template)}};
  return {{"FBXHeaderExtension", {}, {{"FBXVersion", {std::int64_t{7400}}}}},
          {"GlobalSettings", {}, {record_of({{"UnitScaleFactor", {100}}})}},
          {"Definitions", {}, {{"ObjectType", {"Model"s}, {defaults}}}},
          {"Objects", {}, objects_},
          {"Connections", {}, links_}};
}

std::string FbxSketch::text() const {
  std::string out = "; FBX 7.4.0 project file\n";
  for (const Record& section : sections()) write_text(section, out);
  return out;
}

std::string FbxSketch::binary(std::uint32_t version) const {
  std::string out = "Kaydara FBX Binary  \0\x1A\0"s + u32(version);
  write_binary(sections(), version >= 7500 ? 8 : 4, out);
  return out;
}

}  // namespace wary::test
