#include "jobs/queries/rounds.h"

#include "geometry/air/air.h"
#include "geometry/air/doors.h"
#include "jobs/world/parallel.h"

namespace wary::query {
namespace {

constexpr std::size_t kRowsAtOnce = 64;  // Each that waits keeps its search.

}  // namespace

Rounds::Rounds(const Simulation& world, const Body& body, std::size_t rows)
    : snapshot_(world, body), medium_{.zones = snapshot_.zones}, rows_(rows) {
  if (body.flies) {
    medium_.air = air_ = std::make_shared<Air>(snapshot_.air, stock_size(capsule_of(body)));
    medium_.parts = DoorKeys{body.opens_doors}.applied_to(snapshot_.parts);
  } else {
    ground_ = std::make_unique<Ground>(snapshot_.tiles);
    ground_->set_links(snapshot_.links);
    medium_.ground = ground_.get();
  }
}

bool Rounds::is_starved() const { return air_ ? air_->is_starved() : ground_->is_starved(); }

bool Rounds::work(const Simulation& world, const Checkpoint& check) {
  std::vector<std::size_t> rows = std::exchange(waiting_, {});
  do {
    while (rows.size() < kRowsAtOnce && begun_ < rows_) rows.push_back(begun_++);
    std::vector<Survey::State> states(rows.size(), Survey::State::kGoing);
    for_each_tracing(world.scene(), rows.size(), 2, [&](std::size_t i, Tracer& tracer) {
      while (states[i] == Survey::State::kGoing) {
        if (check) check();
        states[i] = take_turn(rows[i], tracer);
      }
    });
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (states[i] == Survey::State::kAwaitsTiles) waiting_.push_back(rows[i]);
    }
    rows.clear();
  } while (begun_ < rows_ && waiting_.size() < kRowsAtOnce / 2);
  return waiting_.empty();
}

void Rounds::bake(const Checkpoint& check) {
  if (check) check();
  if (ground_) return ground_->bake_now(snapshot_.parts, {}, check);
  for (; air_->has_work(); air_->bake(*medium_.parts, kBetweenChecks)) {
    if (check) check();
  }
}

FindPositions::FindPositions(const Simulation& world, const Body& body, PositionQuery query,
                             std::vector<Vec3> positions, std::vector<Vec3> targets,
                             std::uint64_t seed)
    : Rounds(world, body, positions.size()),
      query_(std::move(query)),
      positions_(std::move(positions)),
      targets_(std::move(targets)),
      seed_(seed),
      searches_(positions_.size()),
      spots_(positions_.size()) {}

Survey::State FindPositions::take_turn(std::size_t row, Tracer& tracer) {
  if (is_starved()) return Survey::State::kDone;
  std::unique_ptr<PositionSearch>& search = searches_[row];
  if (!search) {
    Asker asker{snapshot().body, positions_[row], positions_[row]};
    if (!targets_.empty()) asker.target = {targets_[row], asker.body};
    search = std::make_unique<PositionSearch>(medium(), query_, std::move(asker),
                                              Random(seed_, row, 0), PositionSearch::Options());
  }
  search->run(tracer, kBetweenChecks, [](Vec3) { return false; });
  if (search->awaits_tiles()) return Survey::State::kAwaitsTiles;
  if (!search->is_done()) return Survey::State::kGoing;
  spots_[row].assign(search->best().begin(), search->best().end());
  search.reset();
  return Survey::State::kDone;
}

}  // namespace wary::query
