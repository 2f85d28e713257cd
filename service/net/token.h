// The secret that a server asks of its callers, over HTTP and gRPC alike.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace wary {

class Token {
 public:
  // Empty: none is asked for.
  explicit Token(std::string_view secret = {});

  // Takes the value of an authorization header: "Bearer TOKEN" or, from a browser, "Basic" with the
  // token as the password. Throws Refusal. How long it takes says nothing about the secret.
  void check(std::string_view authorization) const;

 private:
  using Digest = std::array<unsigned char, 32>;

  static Digest digest_of(std::string_view text);

  std::optional<Digest> digest_;
};

}  // namespace wary
