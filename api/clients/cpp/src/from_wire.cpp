#include "from_wire.h"

#include <iterator>

#include "text.h"

namespace wary::detail {
namespace {

constexpr std::size_t kMostRejections = 1000;
constexpr std::size_t kMostWarnings = 100;

// The game never saw the rows' numbers, so it gets whom or what each was about.
void name_the_subject(const v1::TickRequest& request, int row, Rejection& out) {
  const std::string& list = out.field;
  const v1::Poses& poses = request.poses();
  if (list == "profiles") out.name = row_of(request.profiles(), row).name();
  if (list == "prefabs") out.name = row_of(request.prefabs(), row).name();
  if (list == "drop_prefabs") out.name = row_of(request.drop_prefabs(), row);
  if (list == "parts") out.name = row_of(request.parts(), row).name();
  if (list == "volumes") out.name = row_of(request.volumes(), row).name();
  if (list == "links") out.name = row_of(request.links(), row).name();
  if (list == "despawns") out.id = row_of(request.despawns(), row);
  if (list == "spawns") out.id = row_of(request.spawns(), row).id();
  if (list == "updates") out.id = row_of(request.updates(), row).id();
  if (list == "poses") out.id = row_of(poses.ids(), row);
  if (list == "poses.teleported") out.id = row_of(poses.teleported(), row);
  if (list == "damages") out.id = row_of(request.damages(), row).victim();
  if (list == "reports") out.id = row_of(request.reports(), row).owner();
  if (list == "focus") out.id = row_of(request.focus(), row).npc();
  if (list == "orders") out.id = row_of(request.orders(), row).npc();
  if (list == "blackboards_of") out.id = row_of(request.blackboards_of(), row);
  if (list == "debug_of") out.id = row_of(request.debug_of(), row);
  if (list == "noises" && row_of(request.noises(), row).has_source()) {
    out.id = request.noises(row).source();
  }
}

template <class T>
void move_to_end(std::vector<T>& later, std::vector<T>& list) {
  if (list.empty()) return list.swap(later);
  list.insert(list.end(), std::move_iterator(later.begin()), std::move_iterator(later.end()));
}

}  // namespace

std::vector<Vec3> points_of(const google::protobuf::RepeatedField<float>& xyz) {
  std::vector<Vec3> points(xyz.size() / 3);
  for (int row = 0; row < xyz.size() / 3; ++row) points[row] = xyz_at(xyz, row);
  return points;
}

std::vector<Rejection> rejections_of(const v1::TickRequest& request,
                                     const v1::TickResponse& reply) {
  std::vector<Rejection> out;
  for (const v1::Rejection& in : reply.rejected()) {
    out.push_back({in.field(), code_named(in.code()), in.reason()});
    name_the_subject(request, static_cast<int>(in.row() & 0x7FFF'FFFF), out.back());
  }
  return out;
}

News news_of(const v1::TickRequest& request, const v1::TickResponse& reply) {
  News news{request.time()};
  const v1::Moves& moves = reply.moves();
  news.moves.reserve(moves.ids_size());
  for (int row = 0; row < moves.ids_size(); ++row) news.moves.push_back(move_at(moves, row));
  for (const v1::Crossing& in : moves.crossings()) news.crossings.push_back(from_wire(in));
  news.stats = from_wire(reply.stats());
  for (const v1::Blackboard& in : reply.blackboards()) news.blackboards.push_back(from_wire(in));
  for (const v1::DebugLog& in : reply.debug()) news.debug_logs.push_back(from_wire(in));
  return news;
}

void merge(News later, News& news) {
  if (later.time) {
    news.time = later.time;
    news.moves = std::move(later.moves);
    news.crossings = std::move(later.crossings);
    news.stats = later.stats;
  }
  move_to_end(later.changes, news.changes);
  move_to_end(later.blackboards, news.blackboards);
  move_to_end(later.debug_logs, news.debug_logs);
  move_to_end(later.warnings, news.warnings);
  if (news.warnings.size() > kMostWarnings) news.warnings.resize(kMostWarnings);
  move_to_end(later.rejected, news.rejected);
  news.more_rejected += later.more_rejected;
  if (news.rejected.size() > kMostRejections) {
    news.more_rejected += news.rejected.size() - kMostRejections;
    news.rejected.resize(kMostRejections);
  }
  news.restored = news.restored || later.restored;
}

}  // namespace wary::detail
