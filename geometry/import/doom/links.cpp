#include "geometry/import/doom/links.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include <fmt/core.h>

namespace wary::importer::doom {
namespace {

constexpr float kStep = 16;      // A default walker's. Doom's own is 24.
constexpr float kHeadroom = 56;  // The height of Doom's player, and of a default walker.
constexpr int kSetBack = 20;     // From a line to a link's end: a little over their radius.
constexpr int kStride = 4;       // Between looks at the floor on the way there.

constexpr float kLiftSpeed = 140;         // A second: 4 in each of 35 tics.
constexpr float kBoardingSeconds = 0.5F;  // To step on and off.
constexpr float kLongestRide = 60;        // Seconds.

struct End {
  Vec3 feet;
  int sector;
};

// Which things a teleporter may send to. 0: any.
struct Address {
  int thing_id = 0;
  int sector_tag = 0;

  auto operator<=>(const Address&) const = default;
};

std::optional<Address> address_of(const Line& line, Numbering numbering) {
  Address address;
  if (numbering == Numbering::kDoom) {
    constexpr std::array kTeleports{39, 97, 125, 126, 174, 195, 207, 208, 209, 210, 268, 269};
    if (std::ranges::count(kTeleports, line.special) > 0) address.sector_tag = line.tag;
  } else if (line.special == 70 || line.special == 154) {
    address = {line.tag, line.arguments[0]};
  } else if (line.special == 71) {
    address = {line.tag, line.arguments[1]};
  }
  return address == Address{} ? std::nullopt : std::optional(address);
}

bool is_a_destination(const Thing& thing) {
  return thing.type == 14 || thing.type == 9001 || thing.type == 9044;
}

class LinkFinder {
 public:
  LinkFinder(const Map& map, std::span<const Room> rooms, const Footprints& footprints)
      : map_(map), rooms_(rooms), footprints_(footprints) {}

  // Of the lines that would give the same link, the longest has the most room beside it.
  std::vector<MapLink> find() {
    std::vector<std::size_t> numbers(map_.lines.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ranges::stable_sort(numbers, std::greater(), [&](std::size_t number) {
      return glm::length(along(map_.lines[number]));
    });
    for (const std::size_t number : numbers) {
      const Line& line = map_.lines[number];
      if (line.front == kVoid || along(line) == glm::dvec2(0)) continue;
      add_teleporter(line, number);
      if (line.back == kVoid || line.impassable) continue;
      add_lift(line, kFront);
      add_lift(line, kBack);
    }
    std::ranges::sort(links_, {}, [](const MapLink& each) { return each.link.name; });
    return std::move(links_);
  }

 private:
  enum Side { kFront, kBack };

  glm::dvec2 along(const Line& line) const {
    return map_.vertices[line.to] - map_.vertices[line.from];
  }
  float floor_of(int sector) const { return map_.sectors[sector].floor; }

  std::optional<End> standing_at(glm::dvec2 point) const {
    const int sector = footprints_.sector_at(point);
    if (sector == kVoid || rooms_[sector].air.top - floor_of(sector) < kHeadroom) return {};
    return End{{point, floor_of(sector)}, sector};
  }

  // A line's own sector may be a thin rim, so any floor will do that is level with it.
  std::optional<End> standing_beside(const Line& line, Side side) const {
    const float floor = floor_of(side == kFront ? line.front : line.back);
    const glm::dvec2 middle = map_.vertices[line.from] + along(line) / 2.0;
    const glm::dvec2 way = glm::normalize(along(line)) * (side == kFront ? 1.0 : -1.0);
    std::optional<End> end;
    for (int gone = kStride; gone <= kSetBack; gone += kStride) {
      end = standing_at(middle + glm::dvec2(way.y, -way.x) * static_cast<double>(gone));
      if (!end || std::abs(end->feet.z - floor) > kStep) return {};
    }
    return end;
  }

  void add(std::string name, const End& start, const End& end, bool one_way, float seconds) {
    links_.push_back(
        {{std::move(name), start.feet, end.feet, one_way, seconds}, {start.sector, end.sector}});
  }

  // From the lift on that side of the line, if there is one, to the floor on the other.
  void add_lift(const Line& line, Side side) {
    const int lift = side == kFront ? line.front : line.back;
    const int landing = side == kFront ? line.back : line.front;
    const Room& shaft = rooms_[lift];
    if (!shaft.lift) return;
    const float floor = floor_of(landing);
    const float rise = std::abs(floor - floor_of(lift));
    const float highest_stop = shaft.air.bottom + (shaft.lift->top - shaft.lift->bottom);
    const bool is_served =
        floor >= shaft.air.bottom && floor <= std::min(highest_stop, shaft.air.top - kHeadroom);
    const std::pair<int, int> both = std::minmax(lift, landing);
    if (rise <= kStep || !is_served || rides_.contains(both)) return;

    const std::optional<End> on = standing_beside(line, side);
    const std::optional<End> off = standing_beside(line, side == kFront ? kBack : kFront);
    if (!on || !off) return;
    rides_.insert(both);
    add(fmt::format("lift_{}_to_{}", lift, landing), *on, *off, false,
        std::min(kBoardingSeconds + rise / kLiftSpeed, kLongestRide));
  }

  std::optional<End> destination_at(Address address) const {
    for (const Thing& thing : map_.things) {
      if (!is_a_destination(thing)) continue;
      if (address.thing_id != 0 && thing.id != address.thing_id) continue;
      const std::optional<End> end = standing_at(thing.at);
      if (end && (address.sector_tag == 0 ||
                  std::ranges::count(map_.sectors[end->sector].tags, address.sector_tag) > 0)) {
        return end;
      }
    }
    return {};
  }

  // A teleporter works only from its line's front.
  void add_teleporter(const Line& line, std::size_t number) {
    const std::optional<Address> address = address_of(line, map_.numbering);
    if (!address || pads_.contains({line.front, line.back, *address})) return;
    const auto [known, is_new] = destinations_.try_emplace(*address);
    if (is_new) known->second = destination_at(*address);
    const std::optional<End>& end = known->second;
    const std::optional<End> start = standing_beside(line, kFront);
    if (!start || !end) return;
    pads_.insert({line.front, line.back, *address});
    add(fmt::format("teleporter_{}", number), *start, *end, true, 0);
  }

  const Map& map_;
  const std::span<const Room> rooms_;
  const Footprints& footprints_;

  std::vector<MapLink> links_;
  std::set<std::pair<int, int>> rides_;           // The sectors that a lift's link joins.
  std::set<std::tuple<int, int, Address>> pads_;  // Those before and behind a teleporter's line.
  std::map<Address, std::optional<End>> destinations_;
};

}  // namespace

std::vector<MapLink> links_of(const Map& map, std::span<const Room> rooms,
                              const Footprints& footprints) {
  return LinkFinder(map, rooms, footprints).find();
}

}  // namespace wary::importer::doom
