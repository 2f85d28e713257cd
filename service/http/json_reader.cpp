// The message's type leads the descent, so the text can nest no deeper than the .proto does.
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <vector>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/wire_format.h>

#include "service/base/refusal.h"
#include "service/base/suggestion.h"
#include "service/http/json.h"
#include "service/http/json_scanner.h"

namespace wary::http {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::EnumDescriptor;
using Field = google::protobuf::FieldDescriptor;

constexpr double kLargestExactWhole = 9007199254740991.0;  // 2^53 - 1.

// from_chars takes nan, inf and Infinity in any case, which is every encoder's spelling.
template <class Real>
Real real_from(std::string_view text) {
  Real value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (text.empty() || stop != text.end()) throw JsonError("expected a number, not " + quote(text));
  if (error == std::errc()) return value;
  const double beyond = std::strtod(std::string(text).c_str(), nullptr);
  return static_cast<Real>(beyond * (std::abs(beyond) > 1 ? HUGE_VAL : 0));
}

template <class Whole>
Whole whole_from(std::string_view text) {
  using Range = std::numeric_limits<Whole>;
  Whole value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error == std::errc() && stop == text.end()) return value;

  const auto real = real_from<double>(text);
  if (stop == text.end() || real != std::floor(real) || real < static_cast<double>(Range::min()) ||
      real > static_cast<double>(Range::max())) {
    throw JsonError("expected a whole number from " + std::to_string(Range::min()) + " to " +
                    std::to_string(Range::max()) + ", not " + quote(text));
  }
  if (std::abs(real) > kLargestExactWhole) {
    throw JsonError(quote(text) + " may have been rounded; write all its digits, in a string");
  }
  return static_cast<Whole>(real);
}

std::string suggest_field(const Descriptor& type, std::string_view given) {
  std::vector<std::string> names(type.field_count());
  const bool snake_case = given.find('_') != std::string_view::npos;
  for (int i = 0; i < type.field_count(); ++i) {
    names[i] = snake_case ? type.field(i)->name() : type.field(i)->json_name();
  }
  return suggestion(given, names);
}

const Field& field_named(const Descriptor& type, std::string_view name) {
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    if (field.json_name() == name || field.name() == name) return field;
  }
  throw JsonError(type.name() + " has no field " + quote(name) + suggest_field(type, name));
}

void expect_apart(const Field& field, const Field& earlier) {
  if (&field == &earlier) throw JsonError("is given twice");
  if (field.containing_oneof() != nullptr &&
      field.containing_oneof() == earlier.containing_oneof()) {
    throw JsonError("cannot be given together with " + earlier.name());
  }
}

// Protobuf's binary encoding, written front to back without knowing sizes beforehand.
class BinaryWriter {
 public:
  // For a packed list, once before the whole of it.
  void tag(const Field& field) { varint(google::protobuf::internal::WireFormat::MakeTag(&field)); }

  void varint(std::uint64_t value) { append_varint(bytes_, value); }

  template <class Number>
  void fixed(Number value) {
    static_assert(std::endian::native == std::endian::little);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  void string(std::string_view text) {
    varint(text.size());
    bytes_ += text;
  }

  // What is written between these two gets its size in front.
  std::size_t begin_sized() const { return bytes_.size(); }
  void end_sized(std::size_t start) {
    std::string size;
    append_varint(size, bytes_.size() - start);
    bytes_.insert(start, size);
  }

  std::string bytes() && { return std::move(bytes_); }

 private:
  static void append_varint(std::string& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
    out += static_cast<char>(value);
  }

  std::string bytes_;
};

class MessageReader {
 public:
  explicit MessageReader(std::string_view text) : scanner_(text) {}

  std::string read_body(const Descriptor& type) && {
    try {
      scanner_.skip_byte_order_mark();
      if (!scanner_.at_end()) read_message(type);
      if (!scanner_.at_end()) scanner_.expected("the end of the body");
      return std::move(out_).bytes();
    } catch (const JsonError& error) {
      throw Refusal(StatusCode::kInvalidArgument, path_text(), error.what());
    }
  }

 private:
  struct Step {
    const Field* field;
    int row = -1;
  };

  // Returns whether it has content. Lua has one empty table, and its encoders disagree on whether
  // that is {} or [], so either stands for both.
  bool open(char bracket) {
    const char found = scanner_.peek();
    if (!scanner_.take('{') && !scanner_.take('[')) {
      scanner_.expected(bracket == '{' ? "an object" : "a list");
    }
    if (scanner_.take(found == '{' ? '}' : ']')) return false;
    if (found == bracket) return true;
    throw JsonError(bracket == '{' ? "expected an object, not a list"
                                   : "expected a list, not an object");
  }

  void read_message(const Descriptor& type) {
    if (!open('{')) return;
    const std::size_t first_given = given_.size();
    do {
      const Field& field = field_named(type, scanner_.string("a field's name"));
      path_.push_back({&field});
      if (!scanner_.take(':')) scanner_.expected("a colon");
      if (!scanner_.take("null")) {
        for (std::size_t i = first_given; i < given_.size(); ++i) expect_apart(field, *given_[i]);
        given_.push_back(&field);
        read_field(field);
      }
      path_.pop_back();
    } while (scanner_.take(','));
    if (!scanner_.take('}')) scanner_.expected("a comma or }");
    given_.resize(first_given);
  }

  void read_field(const Field& field) {
    if (!field.is_repeated()) {
      out_.tag(field);
      return read_value(field);
    }
    if (!open('[')) return;
    const bool packed = field.is_packed();
    if (packed) out_.tag(field);
    const std::size_t start = packed ? out_.begin_sized() : 0;
    do {
      ++path_.back().row;
      if (!packed) out_.tag(field);
      read_value(field);
    } while (scanner_.take(','));
    if (!scanner_.take(']')) scanner_.expected("a comma or ]");
    if (packed) out_.end_sized(start);
  }

  void read_value(const Field& field) {
    switch (field.type()) {
      case Field::TYPE_FLOAT:
        return out_.fixed(real<float>());
      case Field::TYPE_DOUBLE:
        return out_.fixed(real<double>());
      case Field::TYPE_FIXED32:
        return out_.fixed(whole_from<std::uint32_t>(number()));
      case Field::TYPE_FIXED64:
        return out_.fixed(whole_from<std::uint64_t>(number()));
      case Field::TYPE_SFIXED32:
        return out_.fixed(whole_from<std::int32_t>(number()));
      case Field::TYPE_INT32:
        return out_.varint(whole_from<std::int32_t>(number()));
      case Field::TYPE_INT64:
        return out_.varint(whole_from<std::int64_t>(number()));
      case Field::TYPE_UINT32:
        return out_.varint(whole_from<std::uint32_t>(number()));
      case Field::TYPE_UINT64:
        return out_.varint(whole_from<std::uint64_t>(number()));
      case Field::TYPE_BOOL:
        return out_.varint(boolean() ? 1 : 0);
      case Field::TYPE_ENUM:
        return out_.varint(enum_value(*field.enum_type()));
      case Field::TYPE_STRING:
        return out_.string(scanner_.string("a string"));
      case Field::TYPE_MESSAGE: {
        const std::size_t start = out_.begin_sized();
        read_message(*field.message_type());
        return out_.end_sized(start);
      }
      default:
        throw std::logic_error(field.full_name() + " has a type that cannot be read from JSON");
    }
  }

  std::string_view number() {
    const std::string_view word = scanner_.word();
    return word.empty() ? scanner_.string("a number") : word;
  }

  // Many encoders write NaN as null. As NaN it spoils one row, and not the whole tick.
  template <class Real>
  Real real() {
    if (scanner_.take("null")) return std::numeric_limits<Real>::quiet_NaN();
    return real_from<Real>(number());
  }

  bool boolean() {
    if (scanner_.take("true")) return true;
    if (!scanner_.take("false")) scanner_.expected("true or false");
    return false;
  }

  int enum_value(const EnumDescriptor& type) {
    if (const std::string_view word = scanner_.word(); !word.empty()) return whole_from<int>(word);
    const std::string name(scanner_.string("a name or a number"));
    if (const auto* value = type.FindValueByName(name)) return value->number();
    std::vector<std::string> names(type.value_count());
    for (int i = 0; i < type.value_count(); ++i) names[i] = type.value(i)->name();
    throw JsonError(type.name() + " has no value " + quote(name) + suggestion(name, names));
  }

  // In the .proto's spelling, as in every other error.
  std::string path_text() const {
    std::string path;
    for (const Step& step : path_) {
      path += (path.empty() ? "" : ".") + step.field->name();
      if (step.row >= 0) path += "[" + std::to_string(step.row) + "]";
    }
    return path;
  }

  JsonScanner scanner_;
  BinaryWriter out_;
  std::vector<Step> path_;           // Left as it stands when an error is thrown.
  std::vector<const Field*> given_;  // So far, in each object that is open.
};

}  // namespace

std::string json_to_binary(std::string_view text, const Descriptor& type) {
  return MessageReader(text).read_body(type);
}

}  // namespace wary::http
