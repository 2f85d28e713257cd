// Tokens, certificates and keys, from files as people save them. Each function throws
// std::runtime_error, which names the flag and the file and quotes nothing that is in it.
#pragma once

#include <string>

namespace wary {

// That in `file`, or else `given`; empty if there is neither. Space around it is dropped.
std::string read_token(const std::string& file, const std::string& given);

// These give clean PEM, or nothing for an empty `file`. One file may hold both kinds.
std::string read_certificates(const char* flag, const std::string& file);
std::string read_private_key(const char* flag, const std::string& file);

}  // namespace wary
