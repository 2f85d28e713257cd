// Overlap and GetBlackboards.
#include "jobs/queries/queries.h"
#include "service/wire/blackboards.h"
#include "service/wire/queries.h"
#include "service/wire/query_rows.h"
#include "service/wire/rejections.h"
#include "service/wire/rows.h"

namespace wary::wire {

v1::OverlapResponse answer(const Reader& reader, const Simulation& world,
                           const v1::OverlapRequest& request, const Checkpoint& check) {
  const float radius = read_radius(reader, request);
  const std::uint32_t most = read_max_contacts(reader, request);
  const std::vector<Vec3> centres = read_points(reader, request.centers(), "centers");
  expect_traces(reader, centres.size(), most, "centers");

  v1::OverlapResponse out;
  for (const std::vector<EntityId>& ids : query::overlap(world, centres, radius, most, check)) {
    out.add_counts(ids.size());
    out.mutable_ids()->Add(ids.begin(), ids.end());
  }
  return out;
}

v1::GetBlackboardsResponse answer(const Reader& reader, const Simulation& world,
                                  const v1::GetBlackboardsRequest& request,
                                  const Checkpoint& check) {
  const Path path = "owners";
  expect_rows(reader, request.owners_size(), path);
  v1::GetBlackboardsResponse out;
  std::size_t bytes = 0;
  for (int row = 0; row < request.owners_size(); ++row) {
    if (check) check();
    const EntityId owner = request.owners(row);
    const auto entries = world.blackboard(owner);
    if (!entries) throw unknown_entity(path[row].text(), owner);
    v1::Blackboard& blackboard = *out.add_blackboards();
    write_blackboard(owner, *entries, reader.frame(), blackboard);
    bytes += nested_bytes(blackboard);
    if (const std::uint32_t most = reader.limits().max_reply_bytes; bytes > most) {
      path.refuse("only the first " + std::to_string(row) + " fit a reply of " +
                      std::to_string(most) + " bytes (--max-reply-bytes)",
                  StatusCode::kResourceExhausted);
    }
  }
  return out;
}

}  // namespace wary::wire
