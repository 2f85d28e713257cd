// wary.v1.Worlds and wary.v1.Queries over gRPC. Each call runs on one of gRPC's own threads.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

namespace grpc {
class Service;
}

namespace wary {

class Registry;

// Sees each call's "authorization" metadata, or "", before anything else does. Throws Refusal.
using Admit = std::function<void(std::string_view authorization)>;

// `registry` outlives them.
std::vector<std::unique_ptr<grpc::Service>> make_services(Registry& registry,
                                                          const Admit& admit = nullptr);

}  // namespace wary
