// A noise is heard within its range times the listener's sensitivity, and each solid surface on the
// way to the ears halves that. Distance is to the nearest point between the listener's feet and
// head.
#include "jobs/perception/hearing.h"

#include "jobs/perception/revise.h"

namespace wary {
namespace {

// A footstep is above its floor and a bullet's impact before its wall, by this many metres.
constexpr float kOffItsSurface = 0.05F;
constexpr int kMostSurfaces = 24;
// With more waiting, the refresh comes early, so that there is room for the next tick's noises.
constexpr std::size_t kDin = kMaxEvents - kMaxCandidates;

// From 1 beside the noise to 0 at the end of its reach; nothing beyond that.
std::optional<float> loudness(const Sound& sound, Tracer& tracer) {
  const Vec3 source = sound.contact.position;
  const Vec3 off = kUp + direction_or(horizontal(sound.ears - source), Vec3(0));
  const int enough = std::ilogb(sound.reach / std::max(sound.distance, 1e-6F)) + 1;
  const int surfaces = tracer.count_surfaces({sound.ears, source + off * kOffItsSurface},
                                             Channel::kSolid, std::clamp(enough, 1, kMostSurfaces));
  const float reach = std::ldexp(sound.reach, -surfaces);
  if (sound.distance >= reach) return std::nullopt;
  return 1 - sound.distance / reach;
}

// Leaves the kMaxEvents that would be loudest in the open, in the order in which they happened.
void keep_loudest(std::vector<Sound>& sounds) {
  const auto faintness = [](const Sound& sound) { return sound.distance / sound.reach; };
  std::vector<float> ranked(sounds.size());
  std::transform(sounds.begin(), sounds.end(), ranked.begin(), faintness);
  const auto last = ranked.begin() + kMaxEvents - 1;
  std::nth_element(ranked.begin(), last, ranked.end());
  auto ties = std::count(ranked.begin(), last + 1, *last);
  std::erase_if(sounds, [&](const Sound& sound) {
    return faintness(sound) == *last ? ties-- <= 0 : faintness(sound) > *last;
  });
}

}  // namespace

void Soundscape::clear(std::uint32_t most_each) {
  most_each_ = most_each;
  noises_.clear();
  bands_.clear();
}

void Soundscape::add(const World& world, const Noise& noise) {
  const Vec3 position =
      noise.position ? *noise.position : world.position_of(noise.source).value_or(Vec3(0));
  const auto index = static_cast<std::uint32_t>(noises_.size());
  noises_.push_back(
      {noise.source, position, noise.range, std::make_shared<Cause>(Cause{.tag = noise.tag})});
  Band& band = bands_[std::ilogb(std::max(noise.range, 1.0F))];
  band.tree.points().push_back({position, index, index});
  band.most_range = std::max(band.most_range, noise.range);
}

void Soundscape::finish() {
  for (auto& band : bands_) band.second.tree.rebuild();
}

void Soundscape::listen(const Hearing& settings, const Refresh& job) const {
  const Entity& owner = job.owner;
  const auto distance_to = [&](const Emitted& noise) {
    const float height = std::clamp(noise.position.y - owner.position.y, 0.0F, owner.body.height);
    return glm::distance(noise.position, owner.position + kUp * height);
  };
  std::vector<Sound>& sounds = job.entry.sounds;
  std::size_t waiting = sounds.size();  // Were none dropped.
  const auto audible = [&](std::uint32_t index, float /*distance_squared*/) {
    const Emitted& noise = noises_[index];
    const bool heard = noise.source != owner.id &&
                       distance_to(noise) < noise.range * settings.sensitivity &&
                       job.notices(contact_with(job.world, owner, noise.source).attitude);
    waiting += heard ? 1 : 0;
    return heard;
  };
  thread_local std::vector<Neighbour> found;
  found.clear();
  for (const auto& [power, band] : bands_) {
    band.tree.nearest(owner.centre(),
                      band.most_range * settings.sensitivity + owner.body.height / 2,
                      kMaxCandidates, audible, found);
  }
  if (found.size() > most_each_) {
    // From here on, distances are shares of the noise's range: the nearest are the loudest.
    for (Neighbour& near : found) {
      near.distance_squared = square(distance_to(noises_[near.item]) / noises_[near.item].range);
    }
    std::nth_element(found.begin(), found.begin() + most_each_, found.end());
    found.resize(most_each_);
  }
  std::sort(found.begin(), found.end(), [](auto& a, auto& b) { return a.item < b.item; });

  for (const Neighbour& near : found) {
    const Emitted& noise = noises_[near.item];
    Contact contact = contact_with(job.world, owner, noise.source);
    contact.position = noise.position;
    contact.cause = noise.cause;
    sounds.push_back(
        {contact, owner.eyes(), distance_to(noise), noise.range * settings.sensitivity});
  }
  if (sounds.size() > kMaxEvents) keep_loudest(sounds);
  if (sounds.size() > kDin) job.entry.due_at = job.world.time;
  if (waiting == sounds.size()) return;
  job.entry.events_dropped += waiting - sounds.size();
  job.entry.news = true;
}

std::uint32_t most_traces(const Hearing& /*settings*/, const Refresh& job, Estimate /*estimate*/) {
  return job.entry.sounds.size();
}

void refresh(const Hearing& settings, const Refresh& job) {
  forget_events(job, settings.memory_seconds);
  for (Sound& sound : job.entry.sounds) {
    const auto strength = loudness(sound, job.tracer);
    if (!strength) continue;
    sound.contact.strength = *strength;
    job.entry.announce(sound.contact);
    // One whose source has despawned was still heard, but leaves nobody to remember.
    if (!sound.contact.departed) remember_event(job.entry, sound.contact);
  }
  job.entry.sounds.clear();
  release_if_large(job.entry.sounds);
}

}  // namespace wary
