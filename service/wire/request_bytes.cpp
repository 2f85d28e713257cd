#include "service/wire/request_bytes.h"

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <vector>

#include <absl/hash/hash.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream.h>
#include <google/protobuf/message.h>

#include "service/base/refusal.h"

namespace wary::wire {
namespace {

namespace pb = google::protobuf;

constexpr std::size_t kMostGrowth = 8;           // Parsed bytes, for each that a request may have.
constexpr std::size_t kAlwaysParsed = 16 << 20;  // However low that limit is.
constexpr std::size_t kObjectBytes = 32;         // The allocator's header, and a place in a list.
constexpr std::size_t kUnknownBytes = 32;        // A place in the list of unknown fields.

class Pieces final : public pb::io::ZeroCopyInputStream {
 public:
  explicit Pieces(RequestBytes pieces) : later_(pieces) {}

  bool Next(const void** data, int* size) override {
    for (; left_.empty(); later_ = later_.subspan(1)) {
      if (later_.empty()) return false;
      left_ = later_.front();
    }
    *data = left_.data();
    *size = static_cast<int>(left_.size());
    read_ += *size;
    left_.remove_prefix(left_.size());
    return true;
  }
  void BackUp(int count) override {
    left_ = {left_.data() - count, left_.size() + count};
    read_ -= count;
  }
  bool Skip(int count) override {
    const void* data = nullptr;
    for (int size = 0; count > 0; count -= size) {
      if (!Next(&data, &size)) return false;
    }
    BackUp(-count);
    return true;
  }
  std::int64_t ByteCount() const override { return read_; }

 private:
  RequestBytes later_;
  std::string_view left_;
  std::int64_t read_ = 0;
};

// What the fields of one type of message take once parsed.
struct Shape {
  struct Field {
    std::size_t each_number = kUnknownBytes;  // Sent alone.
    std::size_t each_object = kUnknownBytes + sizeof(std::string) + kObjectBytes;
    std::size_t each_byte = 1;  // Of a text or a packed array.
    const Shape* nested = nullptr;
  };

  std::vector<Field> fields;  // By number.
};

const Shape& make_shape(const pb::Descriptor& type, std::map<const pb::Descriptor*, Shape>& made) {
  using Kind = pb::FieldDescriptor;
  const auto [place, is_new] = made.try_emplace(&type);
  Shape& shape = place->second;
  for (int i = 0; is_new && i < type.field_count(); ++i) {
    const Kind& kind = *type.field(i);
    Shape::Field field;
    if (const pb::Descriptor* nested = kind.message_type()) {
      const pb::Message* empty = pb::MessageFactory::generated_factory()->GetPrototype(nested);
      field.each_object = empty->SpaceUsedLong() + kObjectBytes;
      field.nested = &make_shape(*nested, made);
    } else if (kind.is_packable()) {
      const bool fixed = kind.type() == Kind::TYPE_FLOAT || kind.type() == Kind::TYPE_FIXED64;
      field.each_byte = fixed ? 1 : 4;
    }
    shape.fields.resize(std::max<std::size_t>(shape.fields.size(), kind.number() + 1));
    shape.fields[kind.number()] = field;
  }
  return shape;
}

const Shape& shape_of(const pb::Descriptor& type) {
  static std::mutex mutex;
  static auto* const made = new std::map<const pb::Descriptor*, Shape>;  // Calls may outlast main.
  const std::lock_guard guard(mutex);
  return make_shape(type, *made);
}

enum WireType : std::uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

// These return false for bytes that no proto3 message has. No message of the API holds its own
// type, so the depth is bounded.
bool weigh_field(pb::io::CodedInputStream& in, std::uint32_t tag, const Shape& shape,
                 std::size_t& parsed) {
  const std::size_t number = tag >> 3;
  const Shape::Field field = number < shape.fields.size() ? shape.fields[number] : Shape::Field();
  if ((tag & 7) != kDelimited) {
    parsed += field.each_number;
    std::uint64_t ignored = 0;
    if ((tag & 7) == kVarint) return in.ReadVarint64(&ignored);
    return ((tag & 7) == kFixed64 && in.Skip(8)) || ((tag & 7) == kFixed32 && in.Skip(4));
  }
  int length = 0;
  if (!in.ReadVarintSizeAsInt(&length) || length > in.BytesUntilLimit()) return false;
  parsed += field.each_object;
  if (field.nested == nullptr) {
    parsed += field.each_byte * length;
    return in.Skip(length);
  }
  const auto outer = in.PushLimit(length);
  while (in.BytesUntilLimit() > 0) {
    const std::uint32_t inner = in.ReadTag();
    if (inner == 0 || !weigh_field(in, inner, *field.nested, parsed)) return false;
  }
  in.PopLimit(outer);
  return true;
}

// 0 if `type` has no such field.
std::uint32_t tag_of(const pb::Descriptor& type, const char* name, WireType wire_type) {
  const pb::FieldDescriptor* field = type.FindFieldByName(name);
  return field == nullptr ? 0 : field->number() << 3 | wire_type;
}

bool weigh_request(RequestBytes bytes, const pb::Descriptor& type, Weight& weight) {
  const Shape& shape = shape_of(type);
  const std::uint32_t world_tag = tag_of(type, "world", kDelimited);
  const std::uint32_t sequence_tag = tag_of(type, "sequence", kVarint);
  Pieces pieces(bytes);
  pb::io::CodedInputStream in(&pieces);
  in.PushLimit(static_cast<int>(weight.sent));
  while (in.BytesUntilLimit() > 0) {
    const std::uint32_t tag = in.ReadTag();
    if (tag == 0) return false;
    if (tag == world_tag) {
      int length = 0;
      if (!in.ReadVarintSizeAsInt(&length) || !in.ReadString(&weight.world, length)) return false;
    } else if (tag == sequence_tag) {
      if (!in.ReadVarint64(&weight.sequence)) return false;
    } else if (!weigh_field(in, tag, shape, weight.parsed)) {
      return false;
    }
  }
  return true;
}

Refusal unreadable(const pb::Descriptor& type) {
  return {StatusCode::kInvalidArgument, "",
          "the request is not a " + type.full_name() + ", or has text not in UTF-8"};
}

// Hashes what is written to it, a cache's worth at a time.
class Hasher final : public pb::io::ZeroCopyOutputStream {
 public:
  bool Next(void** data, int* size) override {
    finish();
    *data = buffer_.data();
    *size = filled_ = static_cast<int>(buffer_.size());
    return true;
  }
  void BackUp(int count) override { filled_ -= count; }
  std::int64_t ByteCount() const override { return hashed_ + filled_; }

  std::uint64_t finish() {
    hash_ = absl::HashOf(hash_, std::string_view(buffer_.data(), filled_));
    hashed_ += std::exchange(filled_, 0);
    return hash_;
  }

 private:
  std::array<char, 8192> buffer_{};
  int filled_ = 0;
  std::int64_t hashed_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace

Weight weigh(RequestBytes bytes, const pb::Descriptor& type, const ServerLimits& limits) {
  Weight weight;
  for (const std::string_view piece : bytes) weight.sent += piece.size();
  if (weight.sent > limits.max_request_bytes) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a request has at most " + std::to_string(limits.max_request_bytes) +
                      " bytes (--max-request-bytes), not " + std::to_string(weight.sent));
  }
  if (!weigh_request(bytes, type, weight)) throw unreadable(type);
  const std::size_t most = std::max(kMostGrowth * limits.max_request_bytes, kAlwaysParsed);
  if (weight.parsed > most) {
    throw Refusal(StatusCode::kResourceExhausted, "",
                  "a request parses to at most " + std::to_string(most) +
                      " bytes (which follows from --max-request-bytes), not " +
                      std::to_string(weight.parsed) + "; send its rows in several");
  }
  return weight;
}

void parse(RequestBytes bytes, pb::Message& message) {
  Pieces pieces(bytes);
  pb::io::CodedInputStream in(&pieces);
  if (!message.MergeFromCodedStream(&in) || !in.ConsumedEntireMessage()) {
    throw unreadable(*message.GetDescriptor());
  }
}

std::uint64_t fingerprint(const pb::Message& message) {
  Hasher hasher;
  message.SerializeToZeroCopyStream(&hasher);
  return hasher.finish();
}

}  // namespace wary::wire
