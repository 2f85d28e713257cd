// wary.v1.Worlds and wary.v1.Queries over gRPC. Each call runs on one of gRPC's own threads.
#pragma once

#include <memory>
#include <vector>

namespace grpc {
class Service;
}

namespace wary {

class Registry;
class Token;

// Both outlive them.
std::vector<std::unique_ptr<grpc::Service>> make_services(Registry& registry, const Token& token);

}  // namespace wary
