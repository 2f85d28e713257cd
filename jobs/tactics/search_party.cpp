#include "jobs/tactics/search_party.h"

#include <algorithm>

#include <absl/container/inlined_vector.h>

namespace wary {
namespace {

constexpr float kSamePlace = 0.25F;  // Of the radius. News from nearer than this starts no round.
constexpr std::size_t kMostSentAtOnce = 8;
constexpr std::size_t kMostHeeded = 8;  // Of the others' goals.

// A place is priced in metres from the searcher, and these.
constexpr float kFarFromTheNews = 0.3F;  // For each metre that the quarry would have had to go.
constexpr float kOnItsWay = 0.3F;        // Less, for each in the way that it was going.
constexpr float kNearAnother = 2;        // For each that another's goal lacks of the radius.

}  // namespace

std::size_t SearchParty::bytes_each() const {
  return (sizeof(*this) + places_.capacity() * sizeof(HidingPlace)) /
         std::max<std::size_t>(roster_.members().size(), 1);
}

void SearchParty::meet(const World& world) {
  roster_.call();
  if (roster_.members().empty()) return;
  hear_reports();
  hear_news();
  if (state_ != State::kSearching) return;
  if (is_surveyed_ && unseen_ == 0) {
    state_ = State::kAllSeen;
    places_.resize(1);
    places_.shrink_to_fit();
    return;
  }
  roster_.members().front()->is_to_survey = !is_surveyed_;
  send_out(world.entities);
}

void SearchParty::hear_reports() {
  for (const auto& member : roster_.members()) {
    if (const auto survey = std::exchange(member->survey, std::nullopt)) {
      places_.insert(places_.end(), survey->begin(), survey->end());
      unseen_ += survey->size();
      is_surveyed_ = true;
    }
    for (const std::uint32_t place : member->seen) {
      if (place < places_.size() && !std::exchange(places_[place].is_seen, true)) --unseen_;
    }
    member->seen.clear();
  }
  for (const auto& member : roster_.members()) {
    if (member->goal && places_[*member->goal].is_seen) member->goal.reset();
  }
}

void SearchParty::hear_news() {
  bool is_found = false;
  bool is_fresh = false;
  for (const auto& member : roster_.members()) {
    is_found = is_found || member->senses_it;
    if (!member->news || member->news->sensed_at <= news_.sensed_at) continue;
    news_ = *member->news;
    is_fresh = true;
  }
  const bool is_elsewhere =
      state_ != State::kSearching || glm::distance(news_.position, places_[kLastKnown].feet) >
                                         kSamePlace * roster_.members().front()->radius;
  if (is_found || state_ == State::kFound || (is_fresh && is_elsewhere)) begin_round();
  if (is_found) state_ = State::kFound;
}

void SearchParty::begin_round() {
  state_ = State::kSearching;
  ++round_;
  places_.assign(1, {news_.position, 0});
  unseen_ = 1;
  is_surveyed_ = false;
  for (const auto& member : roster_.members()) {
    member->goal.reset();
    member->is_to_survey = false;
  }
}

// The nearest goes to where it was last sensed.
void SearchParty::send_out(const Entities& entities) {
  const auto members = roster_.members();
  const auto is_sent_there = [](const auto& member) { return member->goal == kLastKnown; };
  if (!places_[kLastKnown].is_seen && std::ranges::none_of(members, is_sent_there)) {
    const auto distance = [&](const auto& member) {
      return glm::distance(entities.position[member->slot], places_[kLastKnown].feet);
    };
    (*std::ranges::min_element(members, {}, distance))->goal = kLastKnown;
  }
  std::size_t sent = 0;
  for (const auto& member : members) {
    if (member->goal || !is_surveyed_) continue;
    member->goal = pick_for(*member, entities);
    if (!member->goal || ++sent == kMostSentAtOnce) return;
  }
}

std::optional<std::uint32_t> SearchParty::pick_for(const Searcher& searcher,
                                                   const Entities& entities) const {
  absl::InlinedVector<Vec3, kMostHeeded> others;  // The goals of those who joined last.
  for (auto member = roster_.members().rbegin();
       member != roster_.members().rend() && others.size() < kMostHeeded; ++member) {
    const std::uint32_t goal = (*member)->goal.value_or(kLastKnown);
    if (goal != kLastKnown) others.push_back(places_[goal].feet);
  }
  const Vec3 feet = entities.position[searcher.slot];
  const Vec3 its_way = direction_or(news_.velocity, Vec3(0));
  std::optional<std::uint32_t> best;
  float least = kInfinity;
  for (std::uint32_t i = kLastKnown + 1; i < places_.size(); ++i) {
    const HidingPlace& place = places_[i];
    if (place.is_seen) continue;
    float price = glm::distance(feet, place.feet) + kFarFromTheNews * place.route -
                  kOnItsWay * glm::dot(place.feet - places_[kLastKnown].feet, its_way);
    if (price >= least) continue;
    for (const Vec3 other : others)
      price += kNearAnother * std::max(searcher.radius - glm::distance(other, place.feet), 0.0F);
    if (price < least) best = i;
    least = std::min(least, price);
  }
  return best;
}

}  // namespace wary
