#include "service/net/secrets.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>

#include <openssl/err.h>
#include <openssl/pem.h>

#include "geometry/import/text.h"

namespace wary {
namespace {

constexpr std::size_t kMostFileBytes = 1 << 20;
constexpr std::size_t kMostTokenBytes = 4096;

using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;

[[noreturn]] void fail(const std::string& source, const std::string& cause) {
  ERR_clear_error();
  throw std::runtime_error(source + ": " + cause);
}

// In UTF-8, with each line trimmed and ended by LF, and the blank ones dropped.
std::string clean_lines(std::string_view bytes) {
  std::string storage;
  std::string clean;
  for (std::string_view text = importer::decode_text(bytes, storage); !text.empty();) {
    const std::string_view line = importer::trimmed(importer::take_line(text));
    if (!line.empty()) clean.append(line).append("\n");
  }
  return clean;
}

std::string read_lines(const std::string& source, const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) fail(source, std::strerror(errno));
  std::string bytes(kMostFileBytes + 1, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (std::ferror(file.get()) != 0) fail(source, std::strerror(errno));
  if (bytes.size() > kMostFileBytes) fail(source, "it is larger than 1 MiB");
  return clean_lines(bytes);
}

Bio reader_of(const std::string& text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free};
}

std::string text_of(const Bio& written) {
  char* text = nullptr;
  const long size = BIO_get_mem_data(written.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

}  // namespace

std::string read_token(const std::string& file, const std::string& given) {
  if (file.empty() && given.empty()) return "";
  const std::string source = file.empty() ? "WARY_TOKEN" : "--token-file " + file;
  std::string token = file.empty() ? clean_lines(given) : read_lines(source, file);
  if (token.empty()) fail(source, "it holds no token");
  token.pop_back();
  if (token.find('\n') != std::string::npos) fail(source, "a token is one line, and this is more");
  // It travels in a header.
  const auto fits = [](char c) { return c > ' ' && c <= '~'; };
  if (token.size() > kMostTokenBytes || !std::all_of(token.begin(), token.end(), fits)) {
    fail(source, "a token is up to 4,096 characters of ASCII, with no space");
  }
  return token;
}

std::string read_certificates(const char* flag, const std::string& file) {
  if (file.empty()) return "";
  const std::string source = flag + (" " + file);
  const std::string text = read_lines(source, file);
  const Bio in = reader_of(text);
  const Bio out(BIO_new(BIO_s_mem()), BIO_free);
  int count = 0;
  for (X509* next; (next = PEM_read_bio_X509(in.get(), nullptr, nullptr, nullptr)); ++count) {
    PEM_write_bio_X509(out.get(), next);
    X509_free(next);
  }
  if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
    fail(source, "certificate " + std::to_string(count + 1) + " is damaged");
  }
  if (count == 0) fail(source, "it holds no certificate in PEM (-----BEGIN CERTIFICATE-----)");
  ERR_clear_error();
  return text_of(out);
}

std::string read_private_key(const char* flag, const std::string& file) {
  if (file.empty()) return "";
  const std::string source = flag + (" " + file);
  const std::string text = read_lines(source, file);
  if (text.find("ENCRYPTED") != std::string::npos) {
    fail(source, "the key has a passphrase; `openssl pkey -in OLD -out NEW` takes it off");
  }
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(reader_of(text).get(), nullptr, no_passphrase, nullptr),
      EVP_PKEY_free);
  if (!key) fail(source, "it holds no whole private key in PEM (-----BEGIN PRIVATE KEY-----)");
  const Bio out(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_PrivateKey(out.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  return text_of(out);
}

}  // namespace wary
