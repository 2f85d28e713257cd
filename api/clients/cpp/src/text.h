#pragma once

#include <string>
#include <string_view>

#include "wary/news.h"

namespace google::protobuf {
class Message;
}

namespace wary::detail {

// Names the first text that is not UTF-8. A server could parse nothing of such a message.
Error check_text(const google::protobuf::Message& message);

// Every byte but letters, digits and "-._~" as %XX.
std::string percent_encoded(std::string_view text);

// From such as "NOT_FOUND".
Code code_named(std::string_view name);

}  // namespace wary::detail
