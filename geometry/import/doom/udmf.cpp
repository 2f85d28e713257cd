// The Universal Doom Map Format: `key = value;` fields, alone or in `kind { ... }` blocks.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <map>

#include "geometry/import/doom/map.h"
#include "geometry/import/input.h"
#include "geometry/import/text.h"

namespace wary::importer::doom {
namespace {

class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text), rest_(text) {}

  [[noreturn]] void refuse(std::string_view cause) const {
    std::size_t line = 1;
    std::string_view read = text_.substr(0, text_.size() - rest_.size());
    for (take_line(read); !read.empty(); take_line(read)) ++line;
    fail("TEXTMAP line {}: {}", line, cause);
  }

  bool at_end() {
    for (;;) {
      rest_ = trimmed(rest_);
      if (rest_.starts_with("//")) {
        take_line(rest_);
      } else if (rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) refuse("a comment never ends");
        rest_.remove_prefix(end + 2);
      } else {
        return rest_.empty() || rest_.find_first_not_of('\0') == std::string_view::npos;
      }
    }
  }

  bool accept(char mark) {
    if (at_end()) refuse("truncated in the middle of a block or field");
    if (rest_.front() != mark) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(char mark) {
    if (!accept(mark)) refuse(fmt::format("expected '{}' before {}", mark, what_follows()));
  }

  // A name, a number, or a string without its quotes.
  std::string_view word() {
    if (accept('"')) return string_body();
    const auto in_word = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '+' || c == '-';
    };
    const std::size_t size = std::find_if_not(rest_.begin(), rest_.end(), in_word) - rest_.begin();
    if (size == 0) refuse("expected a name or a value before " + what_follows());
    return take(size, 0);
  }

 private:
  std::string what_follows() const {
    std::string_view ahead = rest_;
    return excerpt(take_line(ahead));
  }

  std::string_view string_body() {
    std::size_t size = 0;
    while (size < rest_.size() && rest_[size] != '"') size += rest_[size] == '\\' ? 2 : 1;
    if (size >= rest_.size()) refuse("a string never ends");
    return take(size, 1);
  }

  std::string_view take(std::size_t size, std::size_t then_skip) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size + then_skip);
    return taken;
  }

  std::string_view text_;
  std::string_view rest_;
};

// The fields between a pair of braces. Keys are in lower case.
class Block {
 public:
  explicit Block(Tokens& tokens) : tokens_(tokens) {
    while (!tokens.accept('}')) {
      std::string key = lower_case(tokens.word());
      tokens.expect('=');
      fields_[std::move(key)] = tokens.word();
      tokens.expect(';');
    }
  }

  bool has(std::string_view key) const { return fields_.contains(key); }
  bool flag(std::string_view key) const { return same_ignoring_case(text(key), "true"); }

  std::string_view text(std::string_view key) const {
    const auto field = fields_.find(key);
    return field == fields_.end() ? "" : field->second;
  }

  // Without a `fallback`, the field is required.
  double number(std::string_view key, const std::optional<double>& fallback = {}) const {
    if (!has(key)) {
      if (!fallback) tokens_.refuse(fmt::format("this block has no {}", key));
      return *fallback;
    }
    const std::string_view word = text(key);
    const std::optional<double> value = word.starts_with("0x") ? hex(word) : parse_real(word);
    if (!value) tokens_.refuse(fmt::format("{}: {}", key, not_a_number(word)));
    if (!(std::abs(*value) < 1e9)) tokens_.refuse(fmt::format("{} is out of range", key));
    return *value;
  }

  int integer(std::string_view key, const std::optional<double>& fallback = {}) const {
    return static_cast<int>(number(key, fallback));
  }

 private:
  static std::optional<double> hex(std::string_view word) {
    std::uint32_t value = 0;
    const char* const end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data() + 2, end, value, 16);
    return error == std::errc{} && stop == end ? std::optional<double>(value) : std::nullopt;
  }

  const Tokens& tokens_;
  std::map<std::string, std::string_view, std::less<>> fields_;
};

Line line_from(const Block& block, Numbering numbering) {
  const int fallback_tag = numbering == Numbering::kDoom ? std::max(block.integer("id", 0), 0) : 0;
  return {.from = block.integer("v1"),
          .to = block.integer("v2"),
          .front = block.integer("sidefront"),
          .back = block.integer("sideback", kVoid),
          .impassable = block.flag("blocking") || block.flag("blockeverything"),
          .special = block.integer("special", 0),
          .tag = block.integer("arg0", fallback_tag),
          .arguments = {block.integer("arg1", 0), block.integer("arg2", 0)}};
}

Thing thing_from(const Block& block) {
  return {.at = {block.number("x", 0), block.number("y", 0)},
          .type = block.integer("type", 0),
          .id = block.integer("id", 0)};
}

Sector sector_from(const Block& block) {
  Sector sector{.floor = static_cast<float>(block.number("heightfloor", 0)),
                .ceiling = static_cast<float>(block.number("heightceiling", 0)),
                .sky = is_sky_flat(block.text("textureceiling")),
                .special = block.integer("special", 0),
                .tags = {block.integer("id", 0)}};
  std::string_view more = block.text("moreids");
  while (const auto tag = parse_integer(take_word(more))) {
    sector.tags.push_back(static_cast<int>(*tag));
  }
  return sector;
}

Numbering numbering_of(std::string_view name_space) {
  const std::string name = lower_case(name_space);
  const bool doom =
      name == "doom" || name == "heretic" || name == "strife" || name == "zdoomtranslated";
  return doom ? Numbering::kDoom : Numbering::kHexen;
}

}  // namespace

Map parse_udmf(std::string_view text, std::vector<int>& side_sectors) {
  std::string storage;
  Tokens tokens(trimmed(decode_text(text, storage)));
  Map map;
  while (!tokens.at_end()) {
    const std::string kind = lower_case(tokens.word());
    if (tokens.accept('=')) {
      const std::string_view value = tokens.word();
      tokens.expect(';');
      if (kind == "namespace") map.numbering = numbering_of(value);
      continue;
    }
    tokens.expect('{');
    const Block block(tokens);
    if (kind == "vertex") map.vertices.emplace_back(block.number("x"), block.number("y"));
    if (kind == "linedef") map.lines.push_back(line_from(block, map.numbering));
    if (kind == "sidedef") side_sectors.push_back(block.integer("sector"));
    if (kind == "sector") map.sectors.push_back(sector_from(block));
    if (kind == "thing") map.things.push_back(thing_from(block));
    for (const char* key : {"zfloor", "zceiling", "floorplane_a", "ceilingplane_a"}) {
      map.has_planes = map.has_planes || block.has(key);
    }
  }
  return map;
}

}  // namespace wary::importer::doom
