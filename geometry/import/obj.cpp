// Wavefront OBJ: vertices, faces, objects and groups. Material libraries are never opened.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "geometry/import/input.h"
#include "geometry/import/last_corner.h"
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
    if (text.find('\0') != std::string_view::npos) fail("not an OBJ file: it holds binary data");
    const bool ends_mid_line = !text.ends_with('\n') && !text.ends_with('\r');
    std::string joined;
    while (!text.empty()) {
      ++line_;
      std::string_view line = trimmed(take_line(text));
      if (line.starts_with(kByteOrderMark)) line = trimmed(line.substr(kByteOrderMark.size()));
      if (line.ends_with('\\') && !line.starts_with('#')) {
        joined.append(line.substr(0, line.size() - 1)).push_back(' ');
        if (!text.empty()) continue;
        fail("line {}: truncated: the last line ends in a backslash", line_);
      }
      may_be_cut_ = text.empty() && ends_mid_line;
      try {
        read_statement(joined.empty() ? line : std::string_view(joined.append(line)));
      } catch (const ImportError& error) {
        fail("line {}: {}", line_, error.what());
      }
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

  void read_statement(std::string_view line) {
    std::string_view rest = line;
    const std::string keyword = lower_case(take_word(rest));
    if (keyword == "v") return read_vertex(without_comment(rest));
    if (keyword == "f" || keyword == "fo") {
      if (!read_face(without_comment(rest))) skip(line);
      return;
    }
    if (keyword == "o" || keyword == "g") {
      if (keyword == "o") objects_.push_back({std::string(trimmed(rest))});
      group_name_ = keyword == "g" ? trimmed(rest) : "";
      group_ = nullptr;
    } else if (keyword == "l" || keyword == "p") {
      vertices_used_ = vertices_in_lines_ = vertices_.size();
    } else if (keyword == "#") {
      read_comment(line);
    } else if (!keyword.empty() && keyword[0] != '#' && !says_nothing_of_shape(keyword)) {
      skip(line);
    }
  }

  void skip(std::string_view line) {
    if (skipped_++ == 0) first_skipped_ = fmt::format("line {}: {}", line_, excerpt(line));
  }

  void read_comment(std::string_view line) {
    if (vertices_.empty()) frame_ = frame_in_comment(line).value_or(frame_);
    if (line == kObjExportOpens) awaits_end_ = true;
    if (line == kObjExportEnds) awaits_end_ = false;
  }

  void read_vertex(std::string_view words) {
    Vec3 vertex{};
    for (int i = 0;; ++i) {  // A weight or a colour may follow the coordinates.
      const std::string_view word = take_word(words);
      if (word.empty() && i >= 3) break;
      const double value = decimals_.parse(word);
      if (i < 3) vertex[i] = static_cast<float>(value);
    }
    vertices_.push_back(vertex);
  }

  // False if it has too few corners to have a surface.
  bool read_face(std::string_view words) {
    face_.clear();
    std::string_view first;
    std::string_view last;
    for (std::string_view word = take_word(words); !word.empty(); word = take_word(words)) {
      face_.push_back(vertex_number(word.substr(0, word.find('/'))));
      if (first.empty()) first = word;
      last = word;
    }
    const auto slashes = [](std::string_view word) {
      return std::count(word.begin(), word.end(), '/');
    };
    if (may_be_cut_ && (face_.size() < 3 || slashes(last) < slashes(first))) {
      fail("truncated in the middle of a face");
    }
    vertices_used_ = vertices_.size();
    if (face_.size() < 3) return false;
    Group& group = current_group();
    group.corners.insert(group.corners.end(), face_.begin(), face_.end());
    group.face_sizes.push_back(static_cast<std::uint32_t>(face_.size()));
    ends_in_open_face_ = may_be_cut_;
    ends_in_open_number_ = may_be_cut_ && last.find_first_of("/-") == std::string_view::npos;
    return true;
  }

  std::uint32_t vertex_number(std::string_view word) {
    const std::optional<std::int64_t> written = parse_integer(word);
    if (!written) fail("{} is not a vertex number", excerpt(word));
    const std::int64_t number = *written < 0 ? std::ssize(vertices_) + *written : *written - 1;
    if (*written == 0) fail("a face uses vertex 0, but OBJ counts from 1");
    if (number < 0) fail("vertex {} is before the first vertex", *written);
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
    if (awaits_end_) fail("truncated: its last line should be \"{}\"", kObjExportEnds);
    if (vertices_.empty() && skipped_ > 0) fail("not an OBJ file: see {}", first_skipped_);
    if (highest_.number >= std::ssize(vertices_)) {
      fail("line {}: a face uses vertex {}, but there are {}", highest_.line, highest_.number + 1,
           vertices_.size());
    }
    if (highest_.number < 0 && !vertices_.empty()) {
      fail("has vertices but no faces: it is truncated, or holds only points and lines");
    }
    Model model{.frame = frame_};
    warn(model.warnings);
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
    return model;
  }

  void warn(std::vector<std::string>& warnings) const {
    if (skipped_ > 0) {
      warnings.push_back(fmt::format("skipped {} of the lines as not polygons, first {}", skipped_,
                                     first_skipped_));
    }
    const bool last_are_unused = highest_.number + 1 < std::ssize(vertices_);
    if (last_are_unused && vertices_used_ < vertices_.size()) {
      warnings.emplace_back("the file ends with vertices that no face uses, so may be truncated");
    } else if (ends_in_open_face_ && vertices_in_lines_ < vertices_.size() &&
               (last_are_unused || last_number_looks_cut())) {
      warnings.push_back(fmt::format(
          "the file may be truncated, and its last face wrong: line {} has no line ending, and {}",
          line_,
          last_are_unused ? "no face uses the last vertices" : "a longer number would fit better"));
    }
  }

  bool last_number_looks_cut() const {
    if (!ends_in_open_number_) return false;
    LastCorner last(face_, vertices_.size(), 1);
    for (const Object& object : objects_) {
      for (const Group& group : object.groups) {
        const std::size_t others = group.face_sizes.size() - (&group == group_ ? 1 : 0);
        last.compare_with(group.corners, std::span(group.face_sizes).first(others));
      }
    }
    return last.verdict() == LastCorner::Verdict::kCut;
  }

  Frame frame_;
  std::size_t line_ = 0;
  bool may_be_cut_ = false;           // This is the last line, and it has no line ending.
  bool ends_in_open_face_ = false;    // That line is a face,
  bool ends_in_open_number_ = false;  // and more digits would have given it another vertex.
  bool awaits_end_ = false;           // Of a file that export_obj wrote.
  Decimals decimals_;
  std::vector<std::uint32_t> face_;  // The last one read.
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
  // A NUL may end a whole file, but a run of them is space that a copy never filled.
  if (bytes.ends_with(std::string(16, '\0'))) fail("truncated: it ends in zero bytes");
  std::string storage;
  return ObjReader().read(decode_text(bytes, storage));
}

}  // namespace wary::importer
