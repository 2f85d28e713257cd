// Those of one squad who search for one entity: where it could be hiding, and who looks where.
//
// Each piece of news that puts the quarry somewhere else starts a round. One searcher surveys the
// places that the quarry could have got to. Each is then sent to a place that is near it and far
// from the others' goals, until that is seen, by anyone and from anywhere. One who cannot get to
// where the quarry was adds the places that it can get to.
#pragma once

#include "jobs/tactics/parties.h"

namespace wary {

struct HidingPlace {
  Vec3 feet;
  float route;  // Metres from where the quarry was last sensed.
  bool is_seen = false;
};

struct Searcher {
  Slot slot;
  float radius;  // Metres.

  // What it tells the party. The last two are about the present round.
  std::optional<TimedContact> news;
  bool senses_it = false;
  std::optional<std::vector<HidingPlace>> survey;
  std::vector<std::uint32_t> seen;  // Places.

  // What it is told.
  bool is_to_survey = false;
  std::optional<std::uint32_t> goal;  // A place.
};

class SearchParty final : public Party {
 public:
  enum class State : std::uint8_t { kNoNews, kSearching, kFound, kAllSeen };

  // Where it was last sensed. Someone goes right there, and does not just look.
  static constexpr std::uint32_t kLastKnown = 0;

  explicit SearchParty(EntityRef /*quarry*/) {}

  std::shared_ptr<Searcher> join(Slot slot, float radius) { return roster_.join({slot, radius}); }
  void meet(const World& world) override;

  State state() const { return state_; }
  std::uint32_t round() const { return round_; }
  bool is_surveyed() const { return is_surveyed_; }
  // Not empty once there is news. They keep their numbers through a round.
  std::span<const HidingPlace> places() const { return places_; }
  std::size_t bytes_each() const;

 private:
  void hear_news();
  void begin_round();
  void hear_reports();
  void send_out(const Entities& entities);
  std::optional<std::uint32_t> pick_for(const Searcher& searcher, const Entities& entities) const;

  Roster<Searcher> roster_;
  State state_ = State::kNoNews;
  std::uint32_t round_ = 0;
  TimedContact news_{.sensed_at = kBeforeTime};  // The freshest.
  std::vector<HidingPlace> places_;
  std::size_t unseen_ = 0;
  bool is_surveyed_ = false;
};

}  // namespace wary
