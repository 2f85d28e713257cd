// The API's messages in protobuf's JSON form.
//
// Protobuf's own converter is not used: it reads Lua's {} as a list of one default row, fails a
// whole tick over one nan, gives no path in its errors, and is several times slower.
#pragma once

#include <string>
#include <string_view>

namespace google::protobuf {
class Descriptor;
class Message;
}  // namespace google::protobuf

namespace wary::http {

// To the binary encoding, so that a request is weighed and parsed as it would be from gRPC. `type`
// has no maps or bytes, as no request does. Also takes what scripts' encoders write; docs/http.md
// has the list. Throws Refusal, with the field's path.
std::string json_to_binary(std::string_view text, const google::protobuf::Descriptor& type);

// Of a message that has no bytes. Fields are in order of number and maps in order of key.
std::string write_json(const google::protobuf::Message& message);

}  // namespace wary::http
