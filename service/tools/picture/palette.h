// The colours of a picture.
#pragma once

#include <algorithm>

#include <glm/common.hpp>

#include "service/tools/picture/canvas.h"

namespace wary::palette {

inline constexpr Color kBackground = rgb(0x171C24);
inline constexpr Color kText = rgb(0xE8EBF0);
inline constexpr Color kQuietText = rgb(0x9AA5B5);

inline constexpr Color kSolid = rgb(0x465162);
inline constexpr Color kWall = rgb(0x222934);
inline constexpr Color kSeeThrough = rgb(0x2A9FD8);
inline constexpr Color kWalkThrough = rgb(0x4C9A52);
inline constexpr Color kPart = rgb(0xC9781B);
inline constexpr Color kDoor = rgb(0x8F5CDB);
inline constexpr Color kLink = rgb(0x009E9E);
inline constexpr Color kWater = rgb(0x18B4E6);

// For trails and markers: strong on every floor, and distinct to the colour-blind.
inline constexpr Color kRed = rgb(0xD7263D);
inline constexpr Color kBlue = rgb(0x1B62C9);
inline constexpr Color kPurple = rgb(0xA23BC4);
inline constexpr Color kGreen = rgb(0x0B8A5F);
inline constexpr Color kGrey = rgb(0x6B7585);
inline constexpr Color kWhite = rgb(0xFFFFFF);

// The largest island of a navmesh is the first, and no other has its colour.
inline Color island(std::size_t rank) {
  constexpr std::array kOthers{kRed, kPurple, rgb(0xE07B00), kGreen, rgb(0xD6409F), rgb(0x8A8400)};
  return rank == 0 ? kBlue : kOthers[(rank - 1) % kOthers.size()];
}

// By its place among the names of a picture's areas.
inline Color area(std::size_t place) {
  constexpr std::array kAreas{rgb(0xE8491D), rgb(0x2E9E2E), rgb(0xC2188F),
                              rgb(0xB58900), rgb(0x6A3FD0), rgb(0x7A4A21)};
  return kAreas[place % kAreas.size()];
}

// From the lowest floor, at 0, to the highest, at 1.
inline Color floor(float share) {
  constexpr std::array kStops{rgb(0xC0D3E1), rgb(0xD9E7E2), rgb(0xF1EEDB), rgb(0xF6D9AE)};
  const float place = std::clamp(share, 0.0F, 1.0F) * (kStops.size() - 1);
  const auto stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  return glm::mix(kStops[stop], kStops[stop + 1], place - stop);
}

}  // namespace wary::palette
