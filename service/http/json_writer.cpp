#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <vector>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include "service/base/text.h"
#include "service/http/json.h"

namespace wary::http {
namespace {

using google::protobuf::Message;
using google::protobuf::Reflection;
using Field = google::protobuf::FieldDescriptor;

constexpr int kSingular = -1;

class MessageWriter {
 public:
  explicit MessageWriter(std::string& out) : out_(out) {}

  void write_message(const Message& message) {
    const Reflection& access = *message.GetReflection();
    std::vector<const Field*> fields;
    access.ListFields(message, &fields);
    out_ += '{';
    for (const Field* field : fields) {
      out_.append("\"").append(field->json_name()).append("\":");
      if (field->is_map()) {
        write_map(message, access, *field);
      } else if (field->is_repeated()) {
        write_list(message, access, *field);
      } else {
        write_value(message, access, *field, kSingular);
      }
      out_ += ',';
    }
    close('}');
  }

 private:
  // Every item is followed by a comma.
  void close(char bracket) {
    if (out_.back() == ',') out_.pop_back();
    out_ += bracket;
  }

  void write_list(const Message& message, const Reflection& access, const Field& field) {
    out_ += '[';
    for (int row = 0, rows = access.FieldSize(message, &field); row < rows; ++row) {
      write_value(message, access, field, row);
      out_ += ',';
    }
    close(']');
  }

  // The API's maps have strings for keys.
  void write_map(const Message& message, const Reflection& access, const Field& field) {
    const auto& type = *field.message_type();
    std::map<std::string, const Message*> entries;
    for (int row = 0, rows = access.FieldSize(message, &field); row < rows; ++row) {
      const Message& entry = access.GetRepeatedMessage(message, &field, row);
      entries[entry.GetReflection()->GetString(entry, type.map_key())] = &entry;
    }
    out_ += '{';
    for (const auto& [key, entry] : entries) {
      append_json_string(out_, key);
      out_ += ':';
      write_value(*entry, *entry->GetReflection(), *type.map_value(), kSingular);
      out_ += ',';
    }
    close('}');
  }

  void write_value(const Message& message, const Reflection& access, const Field& field, int row) {
    const auto get = [&](auto singular, auto repeated) {
      return row == kSingular ? (access.*singular)(message, &field)
                              : (access.*repeated)(message, &field, row);
    };
    using R = Reflection;
    switch (field.cpp_type()) {
      case Field::CPPTYPE_FLOAT:
        return write_real(get(&R::GetFloat, &R::GetRepeatedFloat));
      case Field::CPPTYPE_DOUBLE:
        return write_real(get(&R::GetDouble, &R::GetRepeatedDouble));
      case Field::CPPTYPE_INT32:
        return write_number(get(&R::GetInt32, &R::GetRepeatedInt32));
      case Field::CPPTYPE_UINT32:
        return write_number(get(&R::GetUInt32, &R::GetRepeatedUInt32));
      case Field::CPPTYPE_INT64:
        return write_quoted(get(&R::GetInt64, &R::GetRepeatedInt64));
      case Field::CPPTYPE_UINT64:
        return write_quoted(get(&R::GetUInt64, &R::GetRepeatedUInt64));
      case Field::CPPTYPE_BOOL:
        out_ += get(&R::GetBool, &R::GetRepeatedBool) ? "true" : "false";
        return;
      case Field::CPPTYPE_ENUM:
        return write_enum(field, get(&R::GetEnumValue, &R::GetRepeatedEnumValue));
      case Field::CPPTYPE_STRING:
        return append_json_string(out_, get(&R::GetString, &R::GetRepeatedString));
      case Field::CPPTYPE_MESSAGE:
        return write_message(row == kSingular ? access.GetMessage(message, &field)
                                              : access.GetRepeatedMessage(message, &field, row));
    }
  }

  // A float gets the fewest digits that read back as the same float.
  template <class Number>
  void write_number(Number number) {
    std::array<char, 32> digits;
    out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  template <class Real>
  void write_real(Real number) {
    if (std::isfinite(number)) return write_number(number);
    out_ += std::isnan(number) ? R"("NaN")" : number > 0 ? R"("Infinity")" : R"("-Infinity")";
  }

  template <class Whole>
  void write_quoted(Whole number) {
    out_ += '"';
    write_number(number);
    out_ += '"';
  }

  void write_enum(const Field& field, int number) {
    const auto* value = field.enum_type()->FindValueByNumber(number);
    if (value == nullptr) return write_number(number);
    out_.append("\"").append(value->name()).append("\"");
  }

  std::string& out_;
};

}  // namespace

std::string write_json(const Message& message) {
  std::string out;
  MessageWriter(out).write_message(message);
  return out;
}

}  // namespace wary::http
