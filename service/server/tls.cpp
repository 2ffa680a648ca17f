#include "service/server/tls.h"

#include <fmt/core.h>
#include <openssl/ssl.h>

#include <array>
#include <fstream>
#include <memory>
#include <sstream>

#include "host/input_error.h"

namespace droveway {
namespace {

std::string read_accepted(const std::filesystem::path& file, int accepted, std::string_view expected) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  if (!text) throw InputError(Refusal::kInvalidValue, fmt::format("{}: cannot read {}", file.string(), expected));
  if (accepted != 1)
    throw InputError(Refusal::kInvalidValue, fmt::format("{}: this is not {}", file.string(), expected));
  return text.str();
}

// OpenSSL takes more kinds than BoringSSL, which most gRPC clients are built with.
bool suits_grpc_clients(const EVP_PKEY* key) {
  if (EVP_PKEY_is_a(key, "RSA") == 1) return true;
  std::array<char, 64> curve{};
  EVP_PKEY_get_group_name(key, curve.data(), curve.size(), nullptr);
  const std::string_view name = curve.data();
  return name == SN_X9_62_prime256v1 || name == SN_secp384r1;
}

}  // namespace

TlsKeys read_tls(const TlsFiles& files) {
  if (files.certificate.empty() || files.key.empty()) {
    throw InputError(Refusal::kInvalidValue, "TLS needs both --tls-cert and --tls-key");
  }
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> owner(SSL_CTX_new(TLS_server_method()), &SSL_CTX_free);
  SSL_CTX* const context = owner.get();
  if (context == nullptr) throw std::bad_alloc();
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });  // or it would ask the terminal

  TlsKeys keys;
  keys.certificate = read_accepted(
      files.certificate, SSL_CTX_use_certificate_chain_file(context, files.certificate.c_str()), "a PEM certificate");
  const bool key_fits = SSL_CTX_use_PrivateKey_file(context, files.key.c_str(), SSL_FILETYPE_PEM) == 1 &&
                        SSL_CTX_check_private_key(context) == 1;
  keys.key = read_accepted(files.key, key_fits ? 1 : 0, "the certificate's key, in PEM with no password");
  if (!suits_grpc_clients(SSL_CTX_get0_privatekey(context))) {
    throw InputError(Refusal::kInvalidValue,
                     fmt::format("{}: gRPC clients cannot use this kind of key. Make one with RSA, P-256 or P-384",
                                 files.certificate.string()));
  }
  if (!files.client_ca.empty()) {
    keys.client_ca =
        read_accepted(files.client_ca, SSL_CTX_load_verify_locations(context, files.client_ca.c_str(), nullptr),
                      "a PEM certificate of an authority");
  }
  return keys;
}

}  // namespace droveway
