// A noise is heard within its range times the listener's sensitivity, and each solid surface on the
// way to the ears halves that. Distance is to the nearest point between the listener's feet and
// head.
#include "jobs/perception/hearing.h"

#include "jobs/perception/revise.h"

namespace wary {
namespace {

// A footstep is on the floor and a bullet's impact on the wall; neither is behind it. Metres.
constexpr float kOffItsSurface = 0.05F;
constexpr int kMostSurfaces = 24;

// From 1 beside the noise to 0 at the end of its reach; nothing beyond that.
std::optional<float> loudness(const Sound& sound, Tracer& tracer) {
  const Vec3 source = sound.contact.position;
  const float length = glm::distance(source, sound.ears);
  int surfaces = 0;
  if (length > kOffItsSurface) {
    const int enough = std::ilogb(sound.reach / std::max(sound.distance, 1e-6F)) + 1;
    const Segment line{sound.ears, glm::mix(source, sound.ears, kOffItsSurface / length)};
    surfaces = tracer.count_surfaces(line, Channel::kSolid, std::clamp(enough, 1, kMostSurfaces));
  }
  const float reach = std::ldexp(sound.reach, -surfaces);
  if (sound.distance >= reach) return std::nullopt;
  return 1 - sound.distance / reach;
}

}  // namespace

void Soundscape::clear() {
  noises_.clear();
  tree_.points().clear();
  most_range_ = 0;
}

void Soundscape::add(const Noise& noise) {
  const auto index = static_cast<std::uint32_t>(noises_.size());
  tree_.points().push_back({noise.position, index, index});
  noises_.push_back({noise.source, noise.position, noise.range,
                     std::make_shared<Cause>(Cause{.tag = noise.tag})});
  most_range_ = std::max(most_range_, noise.range);
}

void Soundscape::listen(const Hearing& settings, const Refresh& job) const {
  const Entity& owner = job.owner;
  const auto distance_to = [&](const Emitted& noise) {
    const float height = std::clamp(noise.position.y - owner.position.y, 0.0F, owner.body.height);
    return glm::distance(noise.position, owner.position + kUp * height);
  };
  const auto audible = [&](std::uint32_t index, float /*distance_squared*/) {
    const Emitted& noise = noises_[index];
    return noise.source != owner.id && distance_to(noise) < noise.range * settings.sensitivity &&
           job.notices(contact_with(job.world, owner, noise.source).attitude);
  };
  thread_local std::vector<Neighbour> found;
  found.clear();
  tree_.nearest(owner.centre(), most_range_ * settings.sensitivity + owner.body.height / 2,
                kMaxCandidates, audible, found);
  std::sort(found.begin(), found.end(), [](auto& a, auto& b) { return a.item < b.item; });

  std::vector<Sound>& sounds = job.entry.sounds;
  for (const Neighbour& near : found) {
    const Emitted& noise = noises_[near.item];
    Contact contact = contact_with(job.world, owner, noise.source);
    contact.position = noise.position;
    contact.cause = noise.cause;
    sounds.push_back(
        {contact, owner.eyes(), distance_to(noise), noise.range * settings.sensitivity});
  }
  if (sounds.size() <= kMaxCandidates) return;

  // The nearest stay, still in the order in which they happened.
  std::vector<float> distances;
  distances.reserve(sounds.size());
  for (const Sound& sound : sounds) distances.push_back(sound.distance);
  std::nth_element(distances.begin(), distances.begin() + kMaxCandidates - 1, distances.end());
  job.entry.events_dropped += sounds.size() - kMaxCandidates;
  job.entry.news = true;
  std::erase_if(sounds,
                [&](const Sound& sound) { return sound.distance > distances[kMaxCandidates - 1]; });
  sounds.resize(kMaxCandidates);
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
    // One whose source has despawned since was still heard, but leaves nobody to remember.
    if (!sound.source_despawned) remember_event(job.entry, sound.contact);
  }
  job.entry.sounds.clear();
}

}  // namespace wary
