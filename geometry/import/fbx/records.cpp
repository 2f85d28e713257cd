#include "geometry/import/fbx/records.h"

#include <algorithm>

#include <absl/strings/numbers.h>
#include <zlib.h>

#include "geometry/import/input.h"
#include "geometry/import/text.h"

namespace wary::importer::fbx {
namespace {

constexpr int kDeepest = 64;  // Real files nest five deep.

void check_version(std::int64_t version) {
  if (version >= 7000) return;
  fail(
      "is FBX {}.{}, from before 2011; export it as FBX 2011 or later, or convert it with "
      "Autodesk's FBX Converter",
      version / 1000, version % 1000 / 100);
}

class BinaryParser {
 public:
  explicit BinaryParser(std::string_view bytes) : size_(bytes.size()), reader_(bytes, "the FBX") {}

  Record parse() {
    reader_.take(22);  // The signature.
    const char byte_order = reader_.read<char>();
    if (byte_order == 1) fail("is a big-endian FBX; export it again on a PC");
    if (byte_order != 0) fail("damaged FBX: it is binary, and may have been saved as text");
    const auto version = reader_.read<std::uint32_t>();
    check_version(version);
    wide_ = version >= 7500;
    Record root;
    take_children(root, size_, 0);
    return root;
  }

 private:
  std::size_t at() const { return size_ - reader_.remaining(); }
  std::size_t take_size() {
    return wide_ ? reader_.read<std::uint64_t>() : reader_.read<std::uint32_t>();
  }

  // Up to the byte `limit`, or to a record of zeros.
  void take_children(Record& parent, std::size_t limit, int depth) {
    if (depth > kDeepest) fail("damaged FBX: its records nest over {} deep", kDeepest);
    while (at() < limit) {
      const std::size_t end = take_size();
      const std::size_t values = take_size();
      take_size();  // Their bytes.
      const std::string_view name = reader_.take(reader_.read<std::uint8_t>());
      if (end == 0) return;
      if (end > size_) fail("truncated: its FBX record {} ends past the file", excerpt(name));
      Record& record = parent.children.emplace_back(Record{name});
      for (std::size_t i = 0; i < values; ++i) record.values.push_back(take_value());
      take_children(record, end, depth + 1);
      if (at() != end) fail("damaged FBX: the record {} has the wrong length", excerpt(name));
    }
  }

  Value take_value() {
    switch (const char type = reader_.read<char>()) {
      case 'B':
      case 'C':
      case 'Z':
        return std::int64_t{reader_.read<std::uint8_t>()};
      case 'Y':
        return std::int64_t{reader_.read<std::int16_t>()};
      case 'I':
        return std::int64_t{reader_.read<std::int32_t>()};
      case 'L':
        return reader_.read<std::int64_t>();
      case 'F':
        return double{reader_.read<float>()};
      case 'D':
        return reader_.read<double>();
      case 'R':
      case 'S':
        return reader_.take(reader_.read<std::uint32_t>());
      default:
        if (std::string_view("bcilfd").find(type) == std::string_view::npos) {
          fail("damaged FBX: byte {} is not the type of a value", at() - 1);
        }
        Array array{.type = type, .count = reader_.read<std::uint32_t>()};
        array.deflated = reader_.read<std::uint32_t>() != 0;
        array.bytes = reader_.take(reader_.read<std::uint32_t>());
        return array;
    }
  }

  std::size_t size_;
  ByteReader reader_;
  bool wide_ = false;  // Sizes have 64 bits.
};

// Passes commas, spaces and comments: every value is a token of its own, so none of them matters.
void skip_gaps(std::string_view& text) {
  for (text = trimmed(text); text.starts_with(',') || text.starts_with(';'); text = trimmed(text)) {
    if (text.front() == ';') {
      take_line(text);
    } else {
      text.remove_prefix(1);
    }
  }
}

std::string_view take_bare_word(std::string_view& text) {
  const auto ends_it = [](char c) {
    return c == ',' || c == ':' || c == ';' || c == '{' || c == '}' || c == '"' || c == ' ' ||
           (c >= '\t' && c <= '\r');
  };
  const auto* end = std::find_if(text.begin() + 1, text.end(), ends_it);
  const std::string_view word(text.begin(), end);
  text.remove_prefix(word.size());
  return word;
}

// A record is `Name: value, value { records }`, and an array `*3 { a: 1,2,3 }`.
class TextParser {
 public:
  explicit TextParser(std::string_view text) : text_(text), rest_(text) {}

  Record parse() {
    Record root;
    take_children(root, 0);
    return root;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    std::size_t line = 1;
    std::string_view read(text_.begin(), rest_.begin());
    for (take_line(read); !read.empty(); take_line(read)) ++line;
    fail("line {}: {}", line, cause);
  }

  bool accept(char mark) {
    skip_gaps(rest_);
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take_through(char mark) {
    const std::size_t size = rest_.find(mark);
    if (size == std::string_view::npos) refuse(fmt::format("truncated before a closing {}", mark));
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size + 1);
    return taken;
  }

  void take_children(Record& parent, int depth) {
    if (depth > kDeepest) refuse("the records nest too deeply");
    const auto current = [&]() -> Record& {
      if (parent.children.empty()) refuse("expected a name and a colon");
      return parent.children.back();
    };
    while (!accept('}')) {
      if (rest_.empty() && depth == 0) return;
      if (rest_.empty()) refuse("truncated before a closing }");
      if (accept('{')) {
        take_children(current(), depth + 1);
      } else if (accept('"')) {
        current().values.emplace_back(take_through('"'));
      } else if (const std::string_view word = take_bare_word(rest_); accept(':')) {
        parent.children.push_back({word});
      } else {
        current().values.push_back(word.starts_with('*') ? take_array(word) : value_of(word));
      }
    }
    if (depth == 0) refuse("this } closes nothing");
  }

  static Value value_of(std::string_view word) {
    if (const std::optional<std::int64_t> integer = parse_integer(word)) return *integer;
    if (std::uint64_t id = 0; absl::SimpleAtoi({word.data(), word.size()}, &id)) {
      return static_cast<std::int64_t>(id);
    }
    if (const std::optional<double> real = parse_real(word)) return *real;
    return word;
  }

  Value take_array(std::string_view star_and_count) {
    const std::int64_t count = parse_integer(star_and_count.substr(1)).value_or(-1);
    if (count < 0 || !accept('{')) refuse("truncated, or an array has no count and braces");
    const std::string_view body = take_through('}');
    return Array{.count = static_cast<std::size_t>(count),
                 .bytes = body.substr(body.find(':') + 1)};
  }

  std::string_view text_;
  std::string_view rest_;
};

std::vector<double> read_text(const Array& array) {
  std::vector<double> numbers;
  std::string_view text = array.bytes;
  for (skip_gaps(text); !text.empty(); skip_gaps(text)) {
    const std::string_view word = take_bare_word(text);
    const std::optional<double> number = parse_real(word);
    if (!number) fail("{}", not_a_number(word));
    numbers.push_back(*number);
  }
  return numbers;
}

template <typename T>
std::vector<double> read_binary(const Array& array) {
  constexpr std::size_t kBestRatio = 1032;  // Of deflate.
  std::string_view bytes = array.bytes;
  std::string inflated;
  if (array.deflated) {
    inflated.resize(std::min(array.count * sizeof(T), kBestRatio * bytes.size()));
    uLongf size = inflated.size();
    if (uncompress(reinterpret_cast<Bytef*>(inflated.data()), &size,
                   reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != Z_OK) {
      fail("damaged FBX: an array cannot be decompressed");
    }
    bytes = std::string_view(inflated).substr(0, size);
  }
  std::vector<double> numbers(bytes.size() / sizeof(T));
  ByteReader reader(bytes, "an array");
  for (double& number : numbers) number = static_cast<double>(reader.read<T>());
  return numbers;
}

std::vector<double> read(const Array& array) {
  switch (array.type) {
    case Array::kText:
      return read_text(array);
    case 'i':
      return read_binary<std::int32_t>(array);
    case 'l':
      return read_binary<std::int64_t>(array);
    case 'f':
      return read_binary<float>(array);
    case 'd':
      return read_binary<double>(array);
    default:
      return read_binary<std::uint8_t>(array);
  }
}

template <typename T>
const T* value_at(const Record& record, std::size_t i) {
  return i < record.values.size() ? std::get_if<T>(&record.values[i]) : nullptr;
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record kAbsent;
  const auto found = std::find_if(children.begin(), children.end(),
                                  [&](const Record& each) { return each.name == child; });
  return found == children.end() ? kAbsent : *found;
}

std::int64_t Record::integer(std::size_t i) const {
  if (const auto* value = value_at<std::int64_t>(*this, i)) return *value;
  fail("damaged FBX: a record {} lacks a whole number", excerpt(name));
}

double Record::real(std::size_t i) const {
  if (const auto* value = value_at<double>(*this, i)) return *value;
  if (const auto* value = value_at<std::int64_t>(*this, i)) return static_cast<double>(*value);
  fail("damaged FBX: a record {} {} lacks a number", excerpt(name), excerpt(text(0)));
}

std::string_view Record::text(std::size_t i) const {
  const auto* value = value_at<std::string_view>(*this, i);
  return value != nullptr ? *value : "";
}

std::vector<double> Record::array() const {
  if (values.empty()) return {};
  const auto* stored = value_at<Array>(*this, 0);
  if (stored == nullptr) fail("damaged FBX: {} is not an array", excerpt(name));
  std::vector<double> numbers = read(*stored);
  if (numbers.size() != stored->count) {
    fail("damaged FBX: {} counts {} numbers, but has {}", excerpt(name), stored->count,
         numbers.size());
  }
  return numbers;
}

Record parse_records(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("Kaydara FBX Binary")) return BinaryParser(bytes).parse();
  const std::string_view text = decode_text(bytes, storage);
  if (text.find("FBX") == std::string_view::npos) fail("not an FBX file");
  Record root = TextParser(text).parse();
  const Record& version = root["FBXHeaderExtension"]["FBXVersion"];
  if (!version.values.empty()) check_version(version.integer(0));
  return root;
}

}  // namespace wary::importer::fbx
