#include "geometry/import/last_corner.h"

#include <algorithm>

namespace wary::importer {

LastCorner::LastCorner(std::span<const std::uint32_t> face, std::size_t vertices,
                       std::size_t first_number)
    : face_(face.begin(), face.end()), first_number_(first_number), ties_(vertices) {}

void LastCorner::compare_with(std::span<const std::uint32_t> corners,
                              std::span<const std::uint32_t> sizes) {
  const std::array ends{face_.front(), face_[face_.size() - 2]};
  for (const std::uint32_t size : sizes) {
    for (std::uint32_t i = 0; i < size; ++i) {
      const auto beside = [&](std::uint32_t end) {
        return corners[(i + 1) % size] == end || corners[(i + size - 1) % size] == end;
      };
      Ties& ties = ties_[corners[i]];
      ties.used = true;
      ties.in_a_twin |= beside(ends[0]) && beside(ends[1]);
      for (const int end : {0, 1}) ties.edges[end] += beside(ends[end]) ? 1 : 0;
    }
    corners = corners.subspan(size);
  }
}

int LastCorner::fit(std::size_t vertex) const {
  const Ties& ties = ties_[vertex];
  if (ties.in_a_twin || std::find(face_.begin(), face_.end() - 1, vertex) != face_.end() - 1)
    return -2;
  if (!ties.used) return 2;
  int fit = 0;
  for (const int faces : ties.edges) fit += faces > 1 ? -1 : faces;  // An edge takes two.
  return fit;
}

LastCorner::Verdict LastCorner::verdict() const {
  const int written = fit(face_.back());
  if (written == 2) return Verdict::kWhole;
  int best = -3;  // Of the numbers that start with the written one.
  const std::size_t number = face_.back() + first_number_;
  const std::size_t end = ties_.size() + first_number_;
  for (std::size_t scale = 10; number > 0 && number * scale < end; scale *= 10) {
    for (std::size_t i = number * scale; i < std::min((number + 1) * scale, end); ++i) {
      best = std::max(best, fit(i - first_number_));
    }
  }
  if (best < written) return Verdict::kWhole;
  return best > std::max(written, 0) ? Verdict::kCut : Verdict::kUnsure;
}

}  // namespace wary::importer
