// Entities within range and the cone, with a clear ray from the eyes to some point of their body.
// Range is from the eyes to the subject's centre.
//
// A batch first lists each owner's candidates, enemies first and then by distance. Then it gathers
// the rays to as many of them as could still be kept, casts them all together, and scatters the
// answers; and again, until every owner has its fill or no candidates left. A ray that a remembered
// wall is sure to stop is never cast.
#include <memory>

#include "jobs/senses/cone.h"
#include "jobs/senses/kinds.h"
#include "jobs/senses/watching.h"

namespace wary {
namespace {

// Awareness fills this much more slowly at the edge of the range than close up.
constexpr float kClarityAtRange = 0.5F;
// With over kMaxCandidates in its cone, a refresh tests those that it already sees, this many of
// the first in line, and this many of the rest, taken in rotation.
constexpr std::size_t kShareOfACrowd = kMaxCandidates / 2;
constexpr std::size_t kMostLeavesInRotation = 256;

bool is_wanted_before(const Nearby& a, const Nearby& b) {
  const bool a_is_enemy = a.attitude == Attitude::kEnemy;
  return a_is_enemy != (b.attitude == Attitude::kEnemy) ? a_is_enemy : a < b;
}

// Where in the index the rotation goes on.
struct Cursor {
  std::uint32_t layer : 4 = 0;
  std::uint32_t leaf : 28 = 0;
};

// Finds those that only the level could hide from one owner.
class Lookout {
 public:
  Lookout(const World& world, Slot owner, const Sight& settings, const Viewpoint& view,
          std::span<const TimedContact> contacts)
      : world_(world),
        owner_(world.index.figure(owner)),
        settings_(settings),
        view_(view),
        contacts_(contacts),
        eyes_(owner_.eyes()),
        cone_(eyes_, world.entities.facing[owner], settings.field_of_view) {}

  Vec3 eyes() const { return eyes_; }

  // In the order in which to test them.
  void list(Cursor& cursor, std::vector<Nearby>& found) const {
    found.clear();
    bool all = true;
    for (const EntityIndex::Layer& layer : world_.index.layers()) {
      all = layer.find(reach_in(layer), kMaxCandidates, view_, *this, found, Sieve{*this, layer}) &&
            all;
    }
    std::sort(found.begin(), found.end(), is_wanted_before);
    if (all && found.size() <= kMaxCandidates) return;

    found.resize(std::min(found.size(), kShareOfACrowd));
    add_in_rotation(cursor, found);
    add_watched(found);
    std::sort(found.begin(), found.end(), is_wanted_before);
    const auto same = [](const Nearby& a, const Nearby& b) { return a.figure == b.figure; };
    found.erase(std::unique(found.begin(), found.end(), same), found.end());
  }

  // Whether it is in range and in the cone.
  bool operator()(const Figure& subject, float distance_squared) const {
    const auto within = [&](float range) {
      return distance_squared <= square(range * subject.visibility);
    };
    return &subject != &owner_ && subject.visibility > 0 &&
           (within(settings_.range) || (within(settings_.lose_range) && is_current(subject))) &&
           cone_.holds(*subject.body, subject.feet, settings_.body_points);
  }

 private:
  struct Sieve {
    const Lookout& lookout;
    const EntityIndex::Layer& layer;

    unsigned operator()(const PointLanes& centres) const {
      return lookout.world_.plain ? ~0U : lookout.cone_.may_hold(centres, layer.most_extent + 0.1F);
    }
  };

  EntityIndex::Sphere reach_in(const EntityIndex::Layer& layer) const {
    return {eyes_, settings_.lose_range * layer.most_visibility};
  }

  bool is_current(const Figure& subject) const {
    return std::any_of(contacts_.begin(), contacts_.end(), [&](const TimedContact& contact) {
      return contact.slot == subject.slot && contact.current;
    });
  }

  void add_watched(std::vector<Nearby>& found) const {
    for (const TimedContact& contact : contacts_) {
      if (!contact.in_view && !contact.current) continue;
      const Figure& subject = world_.index.figure(contact.slot);
      const Nearby near{length_squared(subject.centre() - eyes_), view_.toward(subject.team),
                        &subject};
      if (!subject.body->intangible && view_.notices.has(near.attitude) &&
          (*this)(subject, near.distance_squared)) {
        found.push_back(near);
      }
    }
  }

  void add_in_rotation(Cursor& cursor, std::vector<Nearby>& found) const {
    const auto layers = world_.index.layers();
    const std::size_t full = found.size() + kShareOfACrowd - PointTree::kFan;
    std::size_t leaves_left = kMostLeavesInRotation;
    // The first layer comes twice, as the cursor may start in its middle.
    for (std::size_t turn = 0; turn <= layers.size(); ++turn) {
      if (cursor.layer >= layers.size()) cursor = {};
      const EntityIndex::Layer& layer = layers[cursor.layer];
      const auto leaves = layer.may_hold_any(view_)
                              ? *layer.tree.leaves_in(reach_in(layer).bounds(), ~std::size_t{0})
                              : BoxTree::Places();
      const std::uint32_t first = cursor.leaf;
      for (auto leaf = std::lower_bound(leaves.begin(), leaves.end(), first); leaf != leaves.end();
           ++leaf) {
        cursor.leaf = *leaf;
        if (found.size() > full || leaves_left-- == 0) return;
        layer.find_in({leaf, 1}, reach_in(layer), view_, *this, found, Sieve{*this, layer});
      }
      cursor = {cursor.layer + 1U, 0};
    }
  }

  const World& world_;
  const Figure& owner_;
  const Sight& settings_;
  const Viewpoint view_;
  const std::span<const TimedContact> contacts_;
  const Vec3 eyes_;
  const Cone cone_;
};

class SightSense final : public SenseOf<Sight, TimedContact> {
 public:
  void take_in(const World& /*world*/, const Stimuli& /*stimuli*/) override {}
  std::size_t bytes_a_noise() const override { return 0; }
  bool remembers(EntryRow row) const override { return settings_of(row).memory_seconds > 0; }
  std::size_t bytes() const override { return SenseOf::bytes() + bytes_of(gazes_); }

  std::uint32_t most_traces(const World& world, EntryRow row, Estimate estimate) const override {
    const Sight& settings = settings_of(row);
    if (estimate == Estimate::kQuick) {
      return settings.body_points * (kMaxCandidates + settings.max_contacts);
    }
    thread_local std::vector<Nearby> found;
    Cursor cursor = gazes_[row].cursor;
    lookout_of(world, row).list(cursor, found);
    return settings.body_points * found.size();
  }

  void refresh(const Batch& batch) override {
    thread_local Work scratch;
    Work& work = scratch;
    list_candidates(batch, work);
    while (gather_rays(batch, work)) cast_and_scatter(batch.world.scene, work);
    for (const Viewer& viewer : work.viewers) remember(batch.world, viewer, work);
  }

 private:
  // What an entry keeps from one refresh to the next, beside its contacts.
  struct Gaze {
    Blockers blockers;
    Cursor cursor;
  };

  struct Viewer {
    EntryRow row;
    Vec3 eyes;
    std::uint32_t first, next, end;  // Its pairs, and the first that it has not tested.
    std::uint32_t seen = 0;          // Of those tested.
  };
  struct Pair {
    Nearby subject;
    std::uint32_t viewer;
    std::uint32_t clear_rays = 0;
  };
  struct Work {
    std::vector<Nearby> found;
    std::vector<Viewer> viewers;
    std::vector<Pair> pairs;
    std::vector<Segment> rays;
    std::vector<std::uint32_t> pair_of_ray;
    std::vector<Glimpse> glimpses;

    void count_clear_ray(Pair& pair) { viewers[pair.viewer].seen += pair.clear_rays++ == 0; }
  };

  void clear(EntryRow row) override {
    SenseOf::clear(row);
    clear_cell(gazes_, row);
  }

  Lookout lookout_of(const World& world, EntryRow row) const {
    return {world, owners[row], settings_of(row), viewpoint_of(world, row), contacts(row)};
  }

  void list_candidates(const Batch& batch, Work& work) {
    work.viewers.clear();
    work.pairs.clear();
    for (const EntryRow row : batch.rows) wary::prefetch(&gazes_[row]);
    for (const EntryRow row : batch.rows) {
      const Lookout lookout = lookout_of(batch.world, row);
      lookout.list(gazes_[row].cursor, work.found);
      const auto first = static_cast<std::uint32_t>(work.pairs.size());
      const auto viewer = static_cast<std::uint32_t>(work.viewers.size());
      for (const Nearby& subject : work.found) work.pairs.push_back({subject, viewer});
      work.viewers.push_back(
          {row, lookout.eyes(), first, first, static_cast<std::uint32_t>(work.pairs.size())});
      if (!work.found.empty()) gazes_[row].blockers.prefetch(batch.world.scene.static_faces());
    }
  }

  // Returns whether any viewer had more to test.
  bool gather_rays(const Batch& batch, Work& work) {
    work.rays.clear();
    work.pair_of_ray.clear();
    bool any = false;
    for (Viewer& viewer : work.viewers) {
      const Sight& settings = settings_of(viewer.row);
      const std::uint32_t until =
          std::min(viewer.end, viewer.next + settings.max_contacts - viewer.seen);
      if (viewer.next == until) continue;
      any = true;
      Tracer& tracer = batch.tracer_for(viewer.row);
      Screen screen(batch.world.scene, viewer.eyes,
                    batch.world.plain ? nullptr : &gazes_[viewer.row].blockers);
      for (; viewer.next < until; ++viewer.next) {
        Pair& pair = work.pairs[viewer.next];
        const Figure& subject = *pair.subject.figure;
        const auto ray_to = [&](std::size_t point) {
          return Segment{viewer.eyes, body_point(point, *subject.body, subject.feet, viewer.eyes)};
        };
        tracer.count_rays(settings.body_points, Channel::kSight, ray_to);
        // Who was in view most likely still is, and no wall will help.
        bool likely_hidden = !is_in_view(viewer.row, subject);
        for (std::uint32_t point = 0; point < settings.body_points; ++point) {
          const Segment ray = ray_to(point);
          const auto hidden = likely_hidden ? screen.hides(ray.end) : std::nullopt;
          if (!hidden) {
            work.rays.push_back(ray);
            work.pair_of_ray.push_back(viewer.next);
          } else if (!*hidden) {
            work.count_clear_ray(pair);
            likely_hidden = false;
          }
        }
      }
    }
    return any;
  }

  bool is_in_view(EntryRow row, const Figure& subject) const {
    const auto known = contacts(row);
    return std::any_of(known.begin(), known.end(), [&](const TimedContact& contact) {
      return contact.slot == subject.slot && contact.in_view;
    });
  }

  static void cast_and_scatter(const Scene& scene, Work& work) {
    const std::size_t count = work.rays.size();
    const auto blocked = std::make_unique<bool[]>(count);
    scene.blocked(work.rays, Channel::kSight, {blocked.get(), count});
    for (std::size_t i = 0; i < count; ++i) {
      if (!blocked[i]) work.count_clear_ray(work.pairs[work.pair_of_ray[i]]);
    }
  }

  void remember(const World& world, const Viewer& viewer, Work& work) {
    const Sight& settings = settings_of(viewer.row);
    std::vector<Glimpse>& glimpses = work.glimpses;
    glimpses.clear();
    for (const Pair& pair :
         std::span(work.pairs).subspan(viewer.first, viewer.next - viewer.first)) {
      if (pair.clear_rays == 0) continue;
      const float share =
          static_cast<float>(pair.clear_rays) / static_cast<float>(settings.body_points);
      const float distance = std::sqrt(pair.subject.distance_squared);
      const float range = settings.range * pair.subject.figure->visibility;
      const float farness = distance < range ? distance / range : 1;
      glimpses.push_back({pair.subject, share, share * glm::mix(1.0F, kClarityAtRange, farness)});
    }
    std::sort(glimpses.begin(), glimpses.end(),
              [](const Glimpse& a, const Glimpse& b) { return a.subject < b.subject; });
    revise(world, *this, viewer.row, glimpses,
           {settings.grace_seconds, settings.memory_seconds, settings.notice_seconds,
            settings.max_contacts});
  }

  std::vector<Gaze> gazes_;  // By row.
};

}  // namespace

std::unique_ptr<SenseKind> make_sense(std::type_identity<Sight>) {
  return std::make_unique<SightSense>();
}

}  // namespace wary
