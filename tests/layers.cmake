# Fails when a source includes what its layer must not know (docs/architecture.md, "Layers").
# Linking enforces the rest. Run with: cmake -DROOT=<checkout> -P layers.cmake

set(wire "grpc|google/protobuf|wary/v1/")
set(engines "embree|Detour|Recast")

function(forbid folder pattern)
  file(GLOB_RECURSE sources ${ROOT}/${folder}/*.h ${ROOT}/${folder}/*.cpp)
  if(NOT sources)
    message(SEND_ERROR "${folder} holds no sources")
  endif()
  foreach(source IN LISTS sources)
    file(STRINGS ${source} includes REGEX "^#include [<\"].*(${pattern})")
    if(includes)
      message(SEND_ERROR "${source}: ${includes}")
    endif()
  endforeach()
endfunction()

forbid(geometry "${wire}|jobs/|service/")
forbid(jobs "${wire}|${engines}|service/|geometry/import/")
forbid(jobs/world "jobs/(perception|steering|flee|tick)/")
forbid(jobs/perception "jobs/(steering|flee|tick)/")
forbid(jobs/steering "jobs/(flee|tick)/")
forbid(jobs/flee "jobs/tick/")
forbid(service "${engines}")
forbid(service/wire "<grpc|service/(registry|grpc|cli)/")
forbid(service/registry "<grpc|service/(grpc|cli)/")
