// Stanford PLY, as text or binary of either byte order: vertices, faces and triangle strips.
#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/import/input.h"
#include "geometry/import/last_corner.h"
#include "geometry/import/polygon.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"

namespace wary::importer {
namespace {

enum class Encoding { kText, kLittleEndian, kBigEndian };

template <typename T>
double take_binary(ByteReader& reader, Encoding encoding) {
  auto bytes = reader.read<std::array<char, sizeof(T)>>();
  if (encoding == Encoding::kBigEndian) std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<T>(bytes);
}

struct Type {
  std::string_view name;
  std::string_view sized_name;
  double (*take)(ByteReader&, Encoding);
};

constexpr std::array<Type, 8> kTypes{{{"char", "int8", take_binary<std::int8_t>},
                                      {"uchar", "uint8", take_binary<std::uint8_t>},
                                      {"short", "int16", take_binary<std::int16_t>},
                                      {"ushort", "uint16", take_binary<std::uint16_t>},
                                      {"int", "int32", take_binary<std::int32_t>},
                                      {"uint", "uint32", take_binary<std::uint32_t>},
                                      {"float", "float32", take_binary<float>},
                                      {"double", "float64", take_binary<double>}}};

const Type* type_named(std::string_view name) {
  for (const Type& type : kTypes) {
    if (type.name == name || type.sized_name == name) return &type;
  }
  fail("the PLY header names an unknown type, {}", excerpt(name));
}

struct Property {
  std::string name;
  const Type* type = nullptr;
  const Type* count_type = nullptr;  // Lists have one.
};

struct Element {
  std::string name;
  std::int64_t count = 0;
  std::vector<Property> properties;

  std::optional<std::size_t> find(std::string_view wanted, bool list) const {
    for (std::size_t i = 0; i < properties.size(); ++i) {
      if (properties[i].name == wanted && (properties[i].count_type != nullptr) == list) return i;
    }
    return std::nullopt;
  }
};

struct Header {
  Encoding encoding = Encoding::kText;
  std::vector<Element> elements;
};

Encoding encoding_named(std::string_view name) {
  if (name == "ascii") return Encoding::kText;
  if (name == "binary_little_endian") return Encoding::kLittleEndian;
  if (name == "binary_big_endian") return Encoding::kBigEndian;
  fail("the PLY header names an unknown format, {}", excerpt(name));
}

Property property_from(std::string_view words) {
  Property property;
  std::string_view type = take_word(words);
  if (type == "list") {
    property.count_type = type_named(take_word(words));
    type = take_word(words);
  }
  property.type = type_named(type);
  property.name = take_word(words);
  return property;
}

// Leaves `text` at the first byte of the body.
Header take_header(std::string_view& text) {
  if (!same_ignoring_case(take_word(text), "ply")) fail("not a PLY file: it must start with ply");
  // A binary body may start with a line feed, which must not pass for the header's.
  const bool bare_returns = text.starts_with('\r') && !text.starts_with("\r\n");
  Header header;
  while (!text.empty()) {
    const std::string_view before = text;
    const std::string line = lower_case(take_line(text));
    std::string_view words = line;
    const std::string_view keyword = take_word(words);
    if (text.empty() && keyword != "end_header") break;
    if (keyword == "format") {
      header.encoding = encoding_named(take_word(words));
    } else if (keyword == "element") {
      Element& element = header.elements.emplace_back(Element{std::string(take_word(words))});
      element.count = parse_integer(take_word(words)).value_or(-1);
      if (element.count < 0) fail("the PLY header has no count in {}", excerpt(line));
    } else if (keyword == "property") {
      if (header.elements.empty()) fail("the PLY header has a property before any element");
      header.elements.back().properties.push_back(property_from(words));
    } else if (keyword == "end_header") {
      if (bare_returns) text = before.substr(std::min(line.size() + 1, before.size()));
      return header;
    }
  }
  fail("truncated: the PLY header has no end_header");
}

// Every value uses up some of the file, so no count in the header can make reading outlast it.
class Body {
 public:
  Body(std::string_view bytes, Encoding encoding)
      : text_(bytes), binary_(bytes, "the PLY data"), encoding_(encoding) {}

  // One list of values for each property.
  const std::vector<std::vector<double>>& take_row(const Element& element) {
    row_.resize(element.properties.size());
    for (std::size_t i = 0; i < row_.size(); ++i) {
      const Property& property = element.properties[i];
      const double count = property.count_type != nullptr ? take(*property.count_type) : 1;
      if (!(count >= 0) || count != std::floor(count)) fail("a list has {} values", count);
      row_[i].clear();
      while (static_cast<double>(row_[i].size()) < count) row_[i].push_back(take(*property.type));
    }
    return row_;
  }

  bool has_more() const {
    if (encoding_ == Encoding::kText) return !trimmed(text_).empty();
    return binary_.remaining() > 2;  // Some writers add a line ending.
  }

 private:
  double take(const Type& type) {
    if (encoding_ != Encoding::kText) return type.take(binary_, encoding_);
    const std::string_view word = take_word(text_);
    if (word.empty()) fail("truncated: the PLY data ends early");
    if (type.sized_name.starts_with("float")) return decimals_.parse(word);
    const std::optional<double> value = parse_real(word);
    if (!value) fail("{}", not_a_number(word));
    return *value;
  }

  std::string_view text_;
  ByteReader binary_;
  Encoding encoding_;
  Decimals decimals_;
  std::vector<std::vector<double>> row_;
};

void read_vertices(const Element& element, Body& body, std::vector<Vec3>& vertices) {
  const auto x = element.find("x", false);
  const auto y = element.find("y", false);
  const auto z = element.find("z", false);
  if (!x || !y || !z) fail("the PLY header's vertices need properties x, y and z");
  for (std::int64_t i = 0; i < element.count; ++i) {
    const auto& row = body.take_row(element);
    vertices.emplace_back(row[*x][0], row[*y][0], row[*z][0]);
  }
}

// Polygons, one after another. They wait for the vertices, which may come later in the file.
struct Faces {
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> sizes;

  void add(std::span<const double> face) {
    for (const double corner : face) {
      const bool whole = corner >= 0 && corner < 4e9 && corner == std::floor(corner);
      if (!whole) fail("a face uses vertex {}", corner);
      corners.push_back(static_cast<std::uint32_t>(corner));
    }
    sizes.push_back(static_cast<std::uint32_t>(face.size()));
  }

  // -1 starts a new strip.
  void add_strips(std::span<const double> strips) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < strips.size(); ++i) {
      length = strips[i] == -1 ? 0 : length + 1;
      if (length < 3) continue;
      const std::size_t turn = 1 - length % 2;
      add(std::array{strips[i - 2 + turn], strips[i - 1 - turn], strips[i]});
    }
  }
};

void read_faces(const Element& element, Body& body, Faces& faces) {
  auto list = element.find("vertex_indices", true);
  if (!list) list = element.find("vertex_index", true);
  if (!list) fail("the PLY header's faces need a list named vertex_indices");
  for (std::int64_t i = 0; i < element.count; ++i) {
    const std::vector<double>& corners = body.take_row(element)[*list];
    element.name == "face" ? faces.add(corners) : faces.add_strips(corners);
  }
}

// For text that stops at the last digit of a row of `element`, and so may have lost more digits.
void check_last_number(const Element& element, const Faces& faces, std::size_t vertices,
                       std::vector<std::string>& warnings) {
  const std::string& property = element.properties.back().name;
  if (element.name == "vertex" && (property == "x" || property == "y" || property == "z")) {
    warnings.emplace_back("the file may be truncated in its last vertex: it has no line ending");
  }
  if (!property.starts_with("vertex_ind") || faces.sizes.back() < 3) return;
  LastCorner last(std::span(faces.corners).last(faces.sizes.back()), vertices, 0);
  last.compare_with(faces.corners, std::span(faces.sizes).first(faces.sizes.size() - 1));
  if (last.verdict() == LastCorner::Verdict::kCut) {
    fail("truncated in the last number of its last face; if it is whole, add a line ending");
  }
  if (last.verdict() == LastCorner::Verdict::kUnsure) {
    warnings.emplace_back("the file may be truncated in its last face: it has no line ending");
  }
}

}  // namespace

Model read_ply(std::string_view bytes) {
  std::string storage;
  std::string_view text = decode_text(bytes, storage);
  const Header header = take_header(text);
  if (header.encoding != Encoding::kText && storage.empty()) {
    text = bytes.substr(text.data() - bytes.data());  // With any last byte that text would drop.
  }
  Body body(text, header.encoding);
  Shape shape;
  Faces faces;
  const Element* last = nullptr;
  for (const Element& element : header.elements) {
    if (element.count == 0) continue;
    if (!element.properties.empty()) last = &element;
    if (element.name == "vertex") {
      read_vertices(element, body, shape.vertices);
    } else if (element.name == "face" || element.name == "tristrips") {
      read_faces(element, body, faces);
    } else if (!element.properties.empty()) {
      for (std::int64_t i = 0; i < element.count; ++i) body.take_row(element);
    }
  }
  if (body.has_more()) fail("holds more data than its PLY header describes");
  if (faces.sizes.empty()) fail("has no faces: a point cloud cannot be a level");
  for (const std::uint32_t corner : faces.corners) {
    if (corner < shape.vertices.size()) continue;
    fail("a face uses vertex {}, but there are {}", corner, shape.vertices.size());
  }
  Model model;
  if (header.encoding == Encoding::kText && trimmed(text).end() == text.end()) {
    check_last_number(*last, faces, shape.vertices.size(), model.warnings);
  }
  std::span<const std::uint32_t> corners = faces.corners;
  for (const std::size_t size : faces.sizes) {
    add_polygon(corners.first(size), shape);
    corners = corners.subspan(size);
  }
  model.place(std::move(shape));
  return model;
}

}  // namespace wary::importer
