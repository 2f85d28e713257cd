#include "service/observe/recording/difference.h"

#include <bit>
#include <cstdint>

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>

namespace wary {
namespace {

namespace util = google::protobuf::util;
using Field = google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using Step = util::MessageDifferencer::SpecificField;
using Path = std::vector<Step>;

constexpr std::size_t kLongestValue = 200;
constexpr int kSingle = -1;  // The row of a field that is not repeated.

class TimingsAndUnknownFields : public util::MessageDifferencer::IgnoreCriteria {
  bool IsIgnored(const Message&, const Message&, const Field* field, const Path&) override {
    return field->containing_type()->name() == "TickStats" && field->name().ends_with("_seconds");
  }
  bool IsUnknownFieldIgnored(const Message&, const Message&, const Step&, const Path&) override {
    return true;
  }
};

// protobuf's exact comparison takes -0 for 0.
class BitForBit : public util::SimpleFieldComparator {
  ComparisonResult Compare(const Message& left, const Message& right, const Field* field,
                           int left_row, int right_row,
                           const util::FieldContext* context) override {
    if (field->type() != Field::TYPE_FLOAT && field->type() != Field::TYPE_DOUBLE) {
      return SimpleCompare(left, right, field, left_row, right_row, context);
    }
    const auto bits = [field](const Message& in, int row) {
      const auto& read = *in.GetReflection();
      const bool single = !field->is_repeated();
      return std::bit_cast<std::uint64_t, double>(
          field->type() == Field::TYPE_FLOAT
              ? (single ? read.GetFloat(in, field) : read.GetRepeatedFloat(in, field, row))
              : (single ? read.GetDouble(in, field) : read.GetRepeatedDouble(in, field, row)));
    };
    return ResultFromBoolean(bits(left, left_row) == bits(right, right_row));
  }
};

std::string value_text(const Message& message, const Field* field, int row) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string out;
  printer.PrintFieldValueToString(message, field, field->is_repeated() ? row : kSingle, &out);
  if (out.size() > kLongestValue) out = out.substr(0, kLongestValue) + "... ";
  return field->message_type() == nullptr ? out : "{ " + out + "}";
}

// Of a field that the message does not list. Unless it has presence, that means its default.
std::string missing_text(const Message& message, const Field* field) {
  return field->is_repeated() || field->has_presence() ? "absent"
                                                       : value_text(message, field, kSingle);
}

std::string path_text(const Path& path) {
  std::string text;
  for (const Step& step : path) {
    if (step.field->containing_type()->options().map_entry()) continue;
    text += (text.empty() ? "" : ".") + step.field->name();
    if (step.field->is_map()) {
      const Message& entry = *(step.map_entry1 != nullptr ? step.map_entry1 : step.map_entry2);
      text += "[" + value_text(entry, step.field->message_type()->map_key(), kSingle) + "]";
    } else if (step.field->is_repeated()) {
      text += "[" + std::to_string(std::max(step.index, step.new_index)) + "]";
    }
  }
  return text;
}

// `left` and `right` are the messages that hold the path's last field.
struct FirstDifference : util::MessageDifferencer::Reporter {
  void ReportAdded(const Message& left, const Message& right, const Path& path) override {
    const Step& last = path.back();
    if (found) return;
    found = {path_text(path), missing_text(left, last.field),
             value_text(right, last.field, last.new_index)};
  }
  void ReportDeleted(const Message& left, const Message& right, const Path& path) override {
    const Step& last = path.back();
    if (found) return;
    found = {path_text(path), value_text(left, last.field, last.index),
             missing_text(right, last.field)};
  }
  void ReportModified(const Message& left, const Message& right, const Path& path) override {
    const Step& last = path.back();
    if (found) return;
    found = {path_text(path), value_text(left, last.field, last.index),
             value_text(right, last.field, last.new_index)};
  }

  std::optional<Difference> found;
};

}  // namespace

std::optional<Difference> first_difference(const Message& left, const Message& right) {
  BitForBit comparator;
  FirstDifference reporter;
  util::MessageDifferencer differencer;
  differencer.set_field_comparator(&comparator);
  differencer.AddIgnoreCriteria(new TimingsAndUnknownFields);  // It takes ownership.
  differencer.ReportDifferencesTo(&reporter);
  differencer.Compare(left, right);
  return reporter.found;
}

}  // namespace wary
