// Wavefront OBJ: vertices, faces, objects and groups. Material libraries are never opened.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "geometry/import/input.h"
#include "geometry/import/polygon.h"
#include "geometry/import/readers.h"
#include "geometry/import/text.h"

namespace wary::importer {
namespace {

bool says_nothing_of_shape(std::string_view keyword) {
  constexpr std::array<std::string_view, 17> kKeywords{
      "vt",     "vn", "s",   "usemtl", "mtllib",   "vp",       "vc",         "mg",       "usemap",
      "maplib", "sg", "lod", "bevel",  "c_interp", "d_interp", "shadow_obj", "trace_obj"};
  return std::find(kKeywords.begin(), kKeywords.end(), keyword) != kKeywords.end();
}

std::string_view without_comment(std::string_view text) {
  std::size_t at = text.find('#');
  while (at != std::string_view::npos && at > 0 && text[at - 1] == '.') {
    at = text.find('#', at + 1);  // Part of a number, as in 1.#INF.
  }
  return text.substr(0, at);
}

// From the line that export_obj starts with: "# Z up, left-handed, 100 units a metre".
std::optional<Frame> frame_in_comment(std::string_view line) {
  std::array<std::string_view, 8> words;
  for (std::string_view& word : words) word = take_word(line);
  const auto [hash, axis, up, hand, number, units, a, metre] = words;
  const auto scale = static_cast<float>(parse_real(number).value_or(0));
  const bool ours = hash == "#" && (axis == "Y" || axis == "Z") && up == "up," &&
                    (hand == "left-handed," || hand == "right-handed,") && units == "units" &&
                    a == "a" && metre == "metre";
  if (!ours || !std::isnormal(scale) || scale < 0) return std::nullopt;
  return Frame{axis == "Z" ? UpAxis::kZ : UpAxis::kY, hand == "left-handed,", scale};
}

class ObjReader {
 public:
  Model read(std::string_view text) {
    if (text.find('\0') < text.find_last_not_of('\0'))
      fail("not an OBJ file: it holds binary data");
    if (text.ends_with('\0')) fail("truncated: it ends in zero bytes");
    const bool ends_mid_line = !text.ends_with('\n') && !text.ends_with('\r');
    std::string joined;
    while (!text.empty()) {
      ++line_;
      std::string_view line = trimmed(take_line(text));
      if (line.starts_with(kByteOrderMark)) line = trimmed(line.substr(kByteOrderMark.size()));
      if (line.ends_with('\\') && !line.starts_with('#')) {
        joined.append(line.substr(0, line.size() - 1)).push_back(' ');
        if (!text.empty()) continue;
        refuse("truncated: the last line ends in a backslash");
      }
      may_be_cut_ = text.empty() && ends_mid_line;
      read_statement(joined.empty() ? line : std::string_view(joined.append(line)));
      joined.clear();
    }
    return finish();
  }

 private:
  struct Group {
    std::string name;
    std::vector<std::uint32_t> corners;  // Of one face after another.
    std::vector<std::uint32_t> face_sizes;
  };
  struct Object {
    std::string name;
    std::vector<Group> groups;
    std::map<std::string, std::size_t> group_numbers;
  };

  [[noreturn]] void refuse(std::string_view cause) const { fail("line {}: {}", line_, cause); }

  void read_statement(std::string_view line) {
    std::string_view rest = line;
    const std::string keyword = lower_case(take_word(rest));
    if (keyword == "v") return read_vertex(without_comment(rest));
    if (keyword == "f" || keyword == "fo") return read_face(without_comment(rest));
    if (keyword == "o" || keyword == "g") {
      if (keyword == "o") objects_.push_back({std::string(trimmed(rest))});
      group_name_ = keyword == "g" ? trimmed(rest) : "";
      group_ = nullptr;
    } else if (keyword == "l" || keyword == "p") {
      vertices_used_ = vertices_in_lines_ = vertices_.size();
    } else if (keyword == "#") {
      if (vertices_.empty()) frame_ = frame_in_comment(line).value_or(frame_);
    } else if (!keyword.empty() && keyword[0] != '#' && !says_nothing_of_shape(keyword)) {
      if (skipped_++ == 0) first_skipped_ = fmt::format("line {}: {}", line_, excerpt(line));
    }
  }

  void read_vertex(std::string_view words) {
    Vec3 vertex{};
    for (int i = 0;; ++i) {  // A weight or a colour may follow the coordinates.
      const std::string_view word = take_word(words);
      if (word.empty() && i >= 3) break;
      const std::optional<double> value = parse_real(word);
      if (!value) refuse(not_a_number(word));
      if (i < 3) vertex[i] = static_cast<float>(*value);
    }
    vertices_.push_back(vertex);
  }

  void read_face(std::string_view words) {
    Group& group = current_group();
    std::uint32_t size = 0;
    std::string_view first;
    std::string_view last;
    for (std::string_view word = take_word(words); !word.empty(); word = take_word(words)) {
      group.corners.push_back(vertex_number(word.substr(0, word.find('/'))));
      if (size++ == 0) first = word;
      last = word;
    }
    if (size < 3) refuse("a face needs three corners; the file may be truncated");
    const auto slashes = [](std::string_view word) {
      return std::count(word.begin(), word.end(), '/');
    };
    if (may_be_cut_ && slashes(last) < slashes(first)) refuse("truncated in the middle of a face");
    group.face_sizes.push_back(size);
    ends_in_open_face_ = may_be_cut_;
    vertices_used_ = vertices_.size();
  }

  std::uint32_t vertex_number(std::string_view word) {
    const std::optional<std::int64_t> written = parse_integer(word);
    if (!written) refuse(excerpt(word) + " is not a vertex number");
    const std::int64_t number = *written < 0 ? std::ssize(vertices_) + *written : *written - 1;
    if (*written == 0) refuse("a face uses vertex 0, but OBJ counts from 1");
    if (number < 0) refuse(fmt::format("vertex {} is before the first vertex", *written));
    if (number > highest_.number) highest_ = {number, line_};  // It may be defined further on.
    return static_cast<std::uint32_t>(number);
  }

  Group& current_group() {
    if (group_ != nullptr) return *group_;
    Object& object = objects_.back();
    const auto [entry, added] = object.group_numbers.emplace(group_name_, object.groups.size());
    if (added) object.groups.push_back({group_name_});
    group_ = &object.groups[entry->second];
    return *group_;
  }

  // Copies out the vertices that `group` uses. `numbers` is scratch, one for each of the file's.
  Shape shape_of(Group group, std::vector<std::uint32_t>& numbers) const {
    Shape shape{std::move(group.name)};
    std::vector<std::uint32_t> sources;
    for (std::uint32_t& corner : group.corners) {
      std::uint32_t& number = numbers[corner];
      if (number >= sources.size() || sources[number] != corner) {
        number = static_cast<std::uint32_t>(sources.size());
        sources.push_back(corner);
        shape.vertices.push_back(vertices_[corner]);
      }
      corner = number;
    }
    std::span<const std::uint32_t> corners = group.corners;
    for (const std::uint32_t size : group.face_sizes) {
      add_polygon(corners.first(size), shape);
      corners = corners.subspan(size);
    }
    return shape;
  }

  Model finish() {
    if (vertices_.empty() && skipped_ > 0) fail("not an OBJ file: see {}", first_skipped_);
    if (highest_.number >= std::ssize(vertices_)) {
      fail("line {}: a face uses vertex {}, but there are {}", highest_.line, highest_.number + 1,
           vertices_.size());
    }
    if (highest_.number < 0 && !vertices_.empty()) {
      fail("has vertices but no faces: it is truncated, or holds only points and lines");
    }
    Model model{.frame = frame_};
    std::vector<std::uint32_t> numbers(vertices_.size());
    for (Object& object : objects_) {
      std::optional<std::size_t> parent;
      if (object.groups.size() > 1) {
        parent = model.nodes.size();
        model.nodes.push_back({object.name});
      }
      for (Group& group : object.groups) {
        Node& node = model.place(shape_of(std::move(group), numbers));
        node.parent = parent;
        if (!object.name.empty() && (!parent || node.name.empty())) node.name = object.name;
      }
    }
    warn(model.warnings);
    return model;
  }

  void warn(std::vector<std::string>& warnings) const {
    if (skipped_ > 0) {
      warnings.push_back(fmt::format("skipped {} of the lines as not polygons, first {}", skipped_,
                                     first_skipped_));
    }
    if (highest_.number + 1 == std::ssize(vertices_)) return;
    if (vertices_used_ < vertices_.size()) {
      warnings.emplace_back("the file ends with vertices that no face uses, so may be truncated");
    } else if (ends_in_open_face_ && vertices_in_lines_ < vertices_.size()) {
      warnings.push_back(fmt::format(
          "the file may be truncated, and its last face wrong: line {} has no line ending, and no "
          "face uses the last {} of its vertices",
          line_, std::ssize(vertices_) - highest_.number - 1));
    }
  }

  Frame frame_;
  std::size_t line_ = 0;
  bool may_be_cut_ = false;         // This is the last line, and it has no line ending.
  bool ends_in_open_face_ = false;  // That line is a face.
  std::vector<Vec3> vertices_;
  std::size_t vertices_in_lines_ = 0;  // How many there were at the last line or point.
  std::size_t vertices_used_ = 0;      // How many there were at the last face, line or point.
  std::vector<Object> objects_{1};
  std::string group_name_;
  Group* group_ = nullptr;  // Made at its first face.
  struct {
    std::int64_t number = -1;
    std::size_t line = 0;
  } highest_;  // Of the vertices that faces use.
  std::size_t skipped_ = 0;
  std::string first_skipped_;
};

}  // namespace

Model read_obj(std::string_view bytes) {
  std::string storage;
  return ObjReader().read(decode_text(bytes, storage));
}

}  // namespace wary::importer
