// Bodies that touch a sphere about the owner's centre, through walls.
#include "jobs/senses/kinds.h"
#include "jobs/senses/watching.h"

namespace wary {
namespace {

class SurroundingsSense final : public SenseOf<Surroundings, BareContact> {
 public:
  void take_in(const World& /*world*/, const Stimuli& /*stimuli*/) override {}
  std::uint32_t most_traces(const World& /*world*/, EntryRow /*row*/,
                            Estimate /*estimate*/) const override {
    return 0;
  }
  std::size_t bytes_a_noise() const override { return 0; }
  bool remembers(EntryRow /*row*/) const override { return false; }

  void refresh(const Batch& batch) override {
    thread_local std::vector<Nearby> near;
    thread_local Revision<BareContact> revision;
    for (const EntryRow row : batch.rows) {
      find_near(batch.world, row, near);
      revision.begin(batch.world, contacts(row));
      for (const Nearby& each : near) revision.sensed(each).current = true;
      revision.for_each_missed(
          [&](const BareContact& gone) { revision.forgotten.emplace_back(gone).in_view = false; });
      replace(row, revision.kept, revision.forgotten);
    }
  }

 private:
  // The nearest `max_contacts` of each attitude, nearest first.
  void find_near(const World& world, EntryRow row, std::vector<Nearby>& near) const {
    const Surroundings& settings = settings_of(row);
    const Figure& owner = world.index.figure(owners[row]);
    const EntityIndex::Sphere sphere{owner.centre(), settings.radius};
    const auto touches = [&](const Figure& other, float distance_squared) {
      return &other != &owner && other.touches(sphere.centre, sphere.radius, distance_squared);
    };
    near.clear();
    for (const EntityIndex::Layer& layer : world.index.layers()) {
      layer.find(layer.centres_touching(sphere), settings.max_contacts, viewpoint_of(world, row),
                 touches, near);
    }
    std::sort(near.begin(), near.end());
    if (near.size() <= settings.max_contacts) return;
    std::array<std::uint32_t, 3> counts{};  // By attitude.
    std::erase_if(near, [&](const Nearby& each) {
      return ++counts[static_cast<int>(each.attitude)] > settings.max_contacts;
    });
  }
};

}  // namespace

std::unique_ptr<SenseKind> make_sense(std::type_identity<Surroundings>) {
  return std::make_unique<SurroundingsSense>();
}

}  // namespace wary
