// STL, as text or binary. Corners at the same place become one vertex.
#include "geometry/import/input.h"
#include "geometry/import/polygon.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"
#include "geometry/import/welder.h"

namespace wary::importer {
namespace {

constexpr std::size_t kTitleBytes = 80;
constexpr std::size_t kHeaderBytes = kTitleBytes + 4;
constexpr std::size_t kFacetBytes = 50;

std::size_t declared_facets(ByteReader& reader) {
  reader.take(kTitleBytes);
  return reader.read<std::uint32_t>();
}

Model read_binary(std::string_view bytes) {
  ByteReader reader(bytes, "the header of a binary STL");
  const std::size_t facets = declared_facets(reader);
  const std::size_t room = reader.remaining() / kFacetBytes;
  if (room != facets) {
    fail("truncated, or not an STL file: its header counts {} triangles, but it has room for {}",
         facets, room);
  }
  Shape shape;
  Welder welder(shape);
  for (std::size_t i = 0; i < facets; ++i) {
    reader.take(sizeof(Vec3));  // The normal.
    for (const Vec3 corner : reader.read<Triangle>()) {
      shape.indices.push_back(welder.vertex_at(corner));
    }
    reader.take(2);  // A colour, in some dialects.
  }
  Model model;
  model.place(std::move(shape));
  return model;
}

class TextReader {
 public:
  explicit TextReader(std::string_view text) : text_(text) {}

  Model read() {
    Model model;
    for (std::string word = keyword(); !word.empty(); word = keyword()) {
      if (word != "solid") refuse("expected solid, not " + excerpt(word));
      model.place(read_solid());
    }
    if (thin_facets_ > 0) {
      model.warnings.push_back(
          fmt::format("skipped {} of the facets for having under three vertices", thin_facets_));
    }
    return model;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { fail("line {}: {}", line_, cause); }

  // Empty at the end of the file.
  std::string_view word() {
    for (;;) {
      if (const std::string_view next = take_word(rest_of_line_); !next.empty()) return next;
      if (text_.empty()) return {};
      rest_of_line_ = take_line(text_);
      ++line_;
    }
  }
  std::string keyword() { return lower_case(word()); }

  Shape read_solid() {
    Shape shape{std::string(std::exchange(rest_of_line_, {}))};
    Welder welder(shape);
    std::vector<std::uint32_t> corners;
    for (;;) {
      const std::string next = keyword();
      if (next == "vertex") {
        corners.push_back(welder.vertex_at(read_vector()));
      } else if (next == "normal") {
        for (int i = 0; i < 3; ++i) word();
      } else if (next == "endloop") {
        if (corners.size() < 3) ++thin_facets_;
        add_polygon(std::exchange(corners, {}), shape);
      } else if (next == "endsolid" && corners.empty()) {
        rest_of_line_ = {};
        return shape;
      } else if (next == "color") {
        rest_of_line_ = {};
      } else if (next != "facet" && next != "outer" && next != "loop" && next != "endfacet") {
        const bool at_end = trimmed(rest_of_line_).empty() && trimmed(text_).empty();
        refuse(at_end ? "truncated before endsolid" : excerpt(next) + " does not belong here");
      }
    }
  }

  Vec3 read_vector() {
    Vec3 vector{};
    try {
      for (int i = 0; i < 3; ++i) vector[i] = static_cast<float>(decimals_.parse(word()));
    } catch (const ImportError& error) {
      refuse(error.what());
    }
    return vector;
  }

  std::string_view text_;
  std::string_view rest_of_line_;
  std::size_t line_ = 0;
  Decimals decimals_;
  std::size_t thin_facets_ = 0;
};

}  // namespace

bool is_binary_stl(std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) return false;
  ByteReader reader(bytes, "the header");
  return kHeaderBytes + kFacetBytes * declared_facets(reader) == bytes.size();
}

Model read_stl(std::string_view bytes) {
  // A binary file's title may start with "solid" too, but its count has a zero byte.
  if (is_binary_stl(bytes)) return read_binary(bytes);
  const std::string start = opening_text(bytes);
  const bool text = lower_case(start).starts_with("solid") && start.find('\0') == std::string::npos;
  if (!text) return read_binary(bytes);
  std::string storage;
  return TextReader(decode_text(bytes, storage)).read();
}

}  // namespace wary::importer
