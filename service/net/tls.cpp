#include "service/net/tls.h"

#include <stdexcept>
#include <vector>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

namespace wary {
namespace {

void expect(bool fine, const std::string& otherwise) {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  ERR_clear_error();
  if (!fine) throw std::runtime_error(reason == nullptr ? otherwise : otherwise + ": " + reason);
}

std::shared_ptr<BIO> reader_of(const std::string& text) {
  return {BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free};
}

std::vector<std::shared_ptr<X509>> certificates_in(const std::string& pem) {
  std::vector<std::shared_ptr<X509>> all;
  const auto reader = reader_of(pem);
  while (X509* next = PEM_read_bio_X509(reader.get(), nullptr, nullptr, nullptr)) {
    all.emplace_back(next, X509_free);
  }
  expect(!all.empty(), "TLS was given no certificate");
  return all;
}

}  // namespace

std::shared_ptr<ssl_ctx_st> make_tls_context(const ServerTls& tls) {
  if (tls.certificates.empty()) return nullptr;
  std::shared_ptr<SSL_CTX> owner(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* const context = owner.get();
  expect(context != nullptr, "cannot set up TLS");
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  // Nothing is resumed, so every connection shows its certificate.
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context, 0);

  const auto chain = certificates_in(tls.certificates);
  expect(SSL_CTX_use_certificate(context, chain[0].get()) == 1, "cannot use --tls-cert");
  for (std::size_t i = 1; i < chain.size(); ++i) {
    expect(SSL_CTX_add1_chain_cert(context, chain[i].get()) == 1, "cannot use --tls-cert's chain");
  }
  const std::shared_ptr<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(reader_of(tls.key).get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
  expect(key && X509_check_private_key(chain[0].get(), key.get()) == 1 &&
             SSL_CTX_use_PrivateKey(context, key.get()) == 1,
         "--tls-key is not the key of the first certificate in --tls-cert");

  if (tls.client_roots.empty()) return owner;
  for (const auto& root : certificates_in(tls.client_roots)) {
    expect(X509_STORE_add_cert(SSL_CTX_get_cert_store(context), root.get()) == 1 &&
               SSL_CTX_add_client_CA(context, root.get()) == 1,
           "cannot use --tls-client-ca");
  }
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  return owner;
}

}  // namespace wary
