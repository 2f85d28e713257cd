// A request's body, inflated and counted as it arrives.
#pragma once

#include <array>
#include <string>
#include <string_view>

#define ZLIB_CONST
#include <zlib.h>

#include "service/http/connection.h"

namespace wary::http {

inline Rejection body_too_large(const Options& options) {
  return {413, StatusCode::kResourceExhausted,
          "a body has at most " + std::to_string(options.max_body_bytes) +
              " bytes, uncompressed (--max-request-bytes)"};
}

// Holds its share of the budget for as long as it lives. Throws Rejection.
class Body {
 public:
  // `coding` is the Content-Encoding, in lower case.
  Body(const Options& options, std::atomic<std::size_t>& budget_used, const std::string& coding)
      : options_(options), budget_used_(budget_used), packed_(coding != "identity") {
    if (packed_ && coding != "gzip" && coding != "deflate") {
      throw Rejection(415, StatusCode::kUnimplemented,
                      "Content-Encoding is gzip, deflate or identity, not " + quote(coding));
    }
    constexpr int kEitherWrapper = 32;  // gzip's or zlib's.
    if (packed_ && inflateInit2(&zlib_, kEitherWrapper + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  ~Body() {
    inflateEnd(&zlib_);
    budget_used_ -= share_;
  }

  void append(std::string_view piece) { packed_ ? unpack(piece) : keep(piece); }

  std::string finish() {
    if (zlib_.total_in > 0) throw damaged("it ends before its checksum");
    return std::move(text_);
  }

 private:
  static Rejection damaged(const std::string& how) {
    return {400, StatusCode::kInvalidArgument, "the body is badly compressed: " + how};
  }

  void unpack(std::string_view piece) {
    zlib_.next_in = reinterpret_cast<const Bytef*>(piece.data());
    zlib_.avail_in = piece.size();
    // Output that zlib holds back comes with the next piece: the checksum is still to be read.
    for (std::array<char, 16 << 10> out; zlib_.avail_in > 0;) {
      zlib_.next_out = reinterpret_cast<Bytef*>(out.data());
      zlib_.avail_out = out.size();
      const int state = inflate(&zlib_, Z_NO_FLUSH);
      if (state != Z_OK && state != Z_STREAM_END) {
        throw damaged(zlib_.msg != nullptr ? zlib_.msg : zError(state));
      }
      keep({out.data(), out.size() - zlib_.avail_out});
      if (state == Z_STREAM_END) inflateReset(&zlib_);  // gzip allows several streams in a row.
    }
  }

  void keep(std::string_view bytes) {
    const std::size_t size = text_.size() + bytes.size();
    if (size > options_.max_body_bytes) throw body_too_large(options_);
    if (size > kFreeBodyBytes + share_) {
      const std::size_t more = size - kFreeBodyBytes - share_;
      share_ += more;
      if (budget_used_.fetch_add(more) + more > options_.body_budget_bytes) {
        throw Rejection(429, StatusCode::kResourceExhausted,
                        "too many large bodies are in hand (--max-memory-mib)");
      }
    }
    text_ += bytes;
  }

  const Options& options_;
  std::atomic<std::size_t>& budget_used_;
  const bool packed_;
  z_stream zlib_{};
  std::size_t share_ = 0;
  std::string text_;
};

}  // namespace wary::http
