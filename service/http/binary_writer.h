// Protobuf's binary encoding, written front to back without knowing sizes beforehand.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <google/protobuf/descriptor.h>
#include <google/protobuf/wire_format.h>

namespace wary::http {

class BinaryWriter {
 public:
  // For a packed list, once before the whole of it.
  void tag(const google::protobuf::FieldDescriptor& field) {
    varint(google::protobuf::internal::WireFormat::MakeTag(&field));
  }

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

}  // namespace wary::http
