#include "service/observe/recording/difference.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>

#include <absl/strings/str_cat.h>
#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>

namespace wary {
namespace {

using Field = google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr std::size_t kLongestValue = 200;
constexpr int kSingle = -1;  // The row of a field that is not repeated.

bool is_timing(const Field* field) {
  return field->containing_type()->name() == "TickStats" && field->name().ends_with("_seconds");
}

// One field of one message, or one row of it.
struct Value {
  const Message& message;
  const Field* field;
  int row;

  const google::protobuf::Reflection& reflection() const { return *message.GetReflection(); }

  bool exists() const {
    if (row != kSingle) return row < reflection().FieldSize(message, field);
    return !field->has_presence() || reflection().HasField(message, field);
  }

  template <class Single, class Repeated>
  decltype(auto) get(Single single, Repeated repeated) const {
    return row == kSingle ? (reflection().*single)(message, field)
                          : (reflection().*repeated)(message, field, row);
  }

  const Message& nested() const {
    return row == kSingle ? reflection().GetMessage(message, field)
                          : reflection().GetRepeatedMessage(message, field, row);
  }

  std::string text() const {
    if (!exists()) return "absent";
    google::protobuf::TextFormat::Printer printer;
    printer.SetSingleLineMode(true);
    std::string out;
    printer.PrintFieldValueToString(message, field, row, &out);
    if (out.size() > kLongestValue) out = out.substr(0, kLongestValue) + "... ";
    return field->message_type() == nullptr ? out : "{ " + out + "}";
  }
};

bool same_scalar(const Value& a, const Value& b) {
  using R = google::protobuf::Reflection;
  const auto same = [&](auto single, auto repeated) {
    return a.get(single, repeated) == b.get(single, repeated);
  };
  const auto same_bits = [&](auto single, auto repeated) {
    return std::bit_cast<std::uint64_t, double>(a.get(single, repeated)) ==
           std::bit_cast<std::uint64_t, double>(b.get(single, repeated));
  };
  switch (a.field->cpp_type()) {
    case Field::CPPTYPE_FLOAT:
      return same_bits(&R::GetFloat, &R::GetRepeatedFloat);
    case Field::CPPTYPE_DOUBLE:
      return same_bits(&R::GetDouble, &R::GetRepeatedDouble);
    case Field::CPPTYPE_INT32:
      return same(&R::GetInt32, &R::GetRepeatedInt32);
    case Field::CPPTYPE_INT64:
      return same(&R::GetInt64, &R::GetRepeatedInt64);
    case Field::CPPTYPE_UINT32:
      return same(&R::GetUInt32, &R::GetRepeatedUInt32);
    case Field::CPPTYPE_UINT64:
      return same(&R::GetUInt64, &R::GetRepeatedUInt64);
    case Field::CPPTYPE_BOOL:
      return same(&R::GetBool, &R::GetRepeatedBool);
    case Field::CPPTYPE_ENUM:
      return same(&R::GetEnumValue, &R::GetRepeatedEnumValue);
    default:
      return same(&R::GetString, &R::GetRepeatedString);
  }
}

// The field is relative to the value's own.
std::optional<Difference> compare(const Value& a, const Value& b) {
  if (!a.exists() && !b.exists()) return std::nullopt;
  if (a.exists() && b.exists()) {
    if (a.field->message_type() != nullptr) {
      std::optional<Difference> found = first_difference(a.nested(), b.nested());
      if (found) found->field.insert(0, ".");
      return found;
    }
    if (same_scalar(a, b)) return std::nullopt;
  }
  return Difference{"", a.text(), b.text()};
}

std::optional<Difference> under(const std::string& path, Difference difference) {
  difference.field.insert(0, path);
  return difference;
}

// A map's rows come in no fixed order, so they pair by key.
std::optional<Difference> compare_maps(const Message& left, const Message& right,
                                       const Field* field) {
  const auto size = [&](const Message& side) {
    return side.GetReflection()->FieldSize(side, field);
  };
  std::map<std::string, std::pair<int, int>> rows;
  for (const bool is_left : {true, false}) {
    const Message& side = is_left ? left : right;
    for (int row = 0; row < size(side); ++row) {
      const Value key{Value{side, field, row}.nested(), field->message_type()->map_key(), kSingle};
      auto& pair = rows.try_emplace(key.text(), size(left), size(right)).first->second;
      (is_left ? pair.first : pair.second) = row;
    }
  }
  for (const auto& [key, pair] : rows) {
    if (auto found = compare({left, field, pair.first}, {right, field, pair.second})) {
      if (found->field.starts_with(".value")) found->field.erase(0, 6);
      return under(absl::StrCat("[", key, "]"), *found);
    }
  }
  return std::nullopt;
}

std::optional<Difference> compare_fields(const Message& left, const Message& right,
                                         const Field* field) {
  if (field->is_map()) return compare_maps(left, right, field);
  if (!field->is_repeated()) return compare({left, field, kSingle}, {right, field, kSingle});
  const int rows = std::max(left.GetReflection()->FieldSize(left, field),
                            right.GetReflection()->FieldSize(right, field));
  for (int row = 0; row < rows; ++row) {
    if (auto found = compare({left, field, row}, {right, field, row})) {
      return under(absl::StrCat("[", row, "]"), *found);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Difference> first_difference(const Message& left, const Message& right) {
  const google::protobuf::Descriptor& type = *left.GetDescriptor();
  for (int index = 0; index < type.field_count(); ++index) {
    const Field* field = type.field(index);
    if (is_timing(field)) continue;
    if (auto found = compare_fields(left, right, field)) return under(field->name(), *found);
  }
  return std::nullopt;
}

}  // namespace wary
