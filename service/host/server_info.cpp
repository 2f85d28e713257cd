#include "service/host/server_info.h"

#include <fstream>
#include <string>

#include "geometry/trace/level.h"
#include "service/wire/tick_reply.h"

namespace wary {
namespace {

void write_limits(const ServerLimits& limits, v1::Limits& out) {
  for_each_limit(limits, [&](const LimitInfo& info, auto value) {
    const auto* field = v1::Limits::descriptor()->FindFieldByName(info.name);
    if constexpr (std::is_integral_v<decltype(value)>) {
      v1::Limits::GetReflection()->SetUInt32(&out, field, value);
    } else {
      v1::Limits::GetReflection()->SetFloat(&out, field, value);
    }
  });
  out.set_max_movers(wire::max_movers(limits.max_reply_bytes));
}

void write_memory(v1::ServerInfo& out) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    const auto bytes = [&] { return 1024 * std::stoull(line.substr(line.find(':') + 1)); };
    if (line.starts_with("VmRSS:")) out.set_resident_bytes(bytes());
    if (line.starts_with("VmHWM:")) out.set_peak_resident_bytes(bytes());
  }
  out.set_bvh_bytes(bvh_bytes());
}

}  // namespace

v1::ServerInfo describe_server(const ServerLimits& limits, unsigned threads) {
  v1::ServerInfo info;
  info.set_version(WARY_VERSION);
  info.set_threads(threads);
  write_limits(limits, *info.mutable_limits());
  write_memory(info);
  return info;
}

}  // namespace wary
