// An NPC against its threats, on the navmesh: who gets where first.
#pragma once

#include "jobs/flee/plan.h"
#include "jobs/flee/threat_map.h"

namespace wary {

class Race final : public Hazard {
 public:
  struct Rival {
    ThreatMap* map;  // Null: it goes as the crow flies.
    Vec3 feet;
    float pace;         // Its speed over the NPC's.
    float reach;        // Nearer than this is caught.
    float cunning = 0;  // As a Pursuer's.
    Tolls zones;        // In those that are forbidden to it, the NPC is out of its reach.

    // No more than `most`. The less that is, the less is searched.
    float distance_to(const Place& place, float most) const {
      if (!zones.empty() && zones.find(place.point) != nullptr) return most;
      return map != nullptr ? map->distance_to(place, most)
                            : std::min(most, glm::distance(feet, place.point));
    }
  };

  struct Standing {
    float distance;  // That the nearest threat has to go, up to the range.
    float lead;      // Metres in hand. Threats beyond the range do not count.
  };

  // Nothing is known of the threats' ways beyond `range`.
  Race(const Situation& situation, const Place& start, float range);

  float range() const { return range_; }
  std::span<const Rival> rivals() const { return rivals_; }  // In a chase, nearest first.
  const Cunnings& cunnings() const { return cunnings_; }     // For the next plan.
  // Whether any threat is coming for it.
  bool is_chase() const { return chase_; }
  bool is_pack() const { return chase_ && chasers_ > 1; }
  // Threats that stand still are only bodies to keep off.
  void suppose_still(bool still) { stand_still_ = still; }

  // The ground that no threat may enter.
  AreaMask shelter() const { return shelter_; }
  // Whether none may go there, by that or by a zone.
  bool shelters(const Place& place) const;

  // How far the nearest threat has to go to `place`, up to `most`.
  float distance_at(const Place& place, float most) const;
  // At `place`, after running `cost`.
  Standing standing_at(const Place& place, float cost) const;

  bool is_near(const Flood::Node& node) const override;
  bool stands_still() const override { return stand_still_ || situation_.legs.heeds_zones(); }
  bool allows(const Flood::Node& from, const Flood::Node& to) const override;
  bool allows(Vec3 point, float cost) const override;

 private:
  // How much of its way a rival has come by the time that the NPC has run `cost`, with its reach.
  float ground_of(const Rival& rival, float cost) const {
    return rival.reach + (stand_still_ ? 0 : rival.pace * cost);
  }
  bool leads(const Rival& rival, const Place& place, float cost, float by = 0) const;

  const Situation& situation_;
  std::vector<Rival> rivals_;
  Cunnings cunnings_{};
  float range_;
  AreaMask shelter_ = ~AreaMask{0};
  bool keeps_to_zones_ = false;  // It is sheltered by them already.
  bool stand_still_ = false;
  bool chase_ = false;
  int chasers_ = 0;  // That are near enough, and fast enough.
};

// A run that keeps ahead of pursuers who make straight for the NPC, if there is one. (dodge.cpp)
std::optional<FleePlan> dodge(const Situation& situation, const Race& race, const Place& start);
inline constexpr std::uint32_t kMostDodgeSearch = 1200;  // Strides tried.

}  // namespace wary
