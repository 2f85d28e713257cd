#include "service/observe/inspector/page.h"

#include <optional>

// Made by CMakeLists.txt: a name and then its content, each ending in a zero, until an empty name.
extern "C" const char wary_page_files[];

namespace wary::inspector {
namespace {

constexpr std::string_view kPrefix = "/inspector/";

std::optional<std::string_view> find_file(std::string_view wanted) {
  for (const char* next = wary_page_files; *next != '\0';) {
    const std::string_view name = next;
    const std::string_view content = next + name.size() + 1;
    if (name == wanted) return content;
    next += name.size() + content.size() + 2;
  }
  return std::nullopt;
}

const char* content_type(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".svg")) return "image/svg+xml";
  if (name.ends_with(".txt")) return "text/plain; charset=utf-8";
  return "text/html; charset=utf-8";
}

}  // namespace

http::Response serve_page(const http::Request& request) {
  if (request.method == "GET" && (request.path == "/" || request.path == "/inspector")) {
    // Relative, so that a proxy may put the server under a path.
    return {302, "text/plain", {{"Location", "inspector/"}}, ""};
  }
  if (request.method == "GET" && request.path.starts_with(kPrefix)) {
    const std::string name =
        request.path == kPrefix ? "index.html" : request.path.substr(kPrefix.size());
    if (const auto content = find_file(name)) {
      return {200, content_type(name), security_headers(), std::string(*content)};
    }
  }
  throw http::unknown_path(request.path);
}

std::vector<std::pair<std::string, std::string>> security_headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
           "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
           "require-trusted-types-for 'script'"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"}};
}

}  // namespace wary::inspector
