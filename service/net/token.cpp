#include "service/net/token.h"

#include <string>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "service/base/refusal.h"

namespace wary {
namespace {

std::string token_in(std::string_view authorization) {
  const std::size_t space = authorization.find(' ');
  if (space == std::string_view::npos) return "";
  const std::string scheme = absl::AsciiStrToLower(std::string(authorization.substr(0, space)));
  std::string value(authorization.substr(space));
  absl::StripAsciiWhitespace(&value);
  if (scheme == "bearer") return value;
  std::string user_and_password;
  if (scheme != "basic" || !absl::Base64Unescape(value, &user_and_password)) return "";
  return user_and_password.substr(user_and_password.find(':') + 1);
}

}  // namespace

Token::Token(std::string_view secret) {
  if (!secret.empty()) digest_ = digest_of(secret);
}

// Digests are of one length, so that comparing them does not give away the secret's.
Token::Digest Token::digest_of(std::string_view text) {
  Digest digest{};
  if (!SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data())) {
    throw Refusal(StatusCode::kInternal, "", "SHA-256 failed");
  }
  return digest;
}

void Token::check(std::string_view authorization) const {
  if (!digest_) return;
  const std::string given = token_in(authorization);
  if (CRYPTO_memcmp(digest_of(given).data(), digest_->data(), digest_->size()) == 0) return;
  throw Refusal(StatusCode::kUnauthenticated, "",
                given.empty() ? "this server needs its token, as \"authorization: Bearer TOKEN\""
                              : "that is not this server's token");
}

}  // namespace wary
