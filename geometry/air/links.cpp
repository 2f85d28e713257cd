// Boxes are put aside as nooks from the smallest up. Each leads to a larger box, so every chain of
// them ends at a cell.
#include <algorithm>

#include "geometry/air/bake.h"

namespace wary {
namespace {

constexpr int kThin = 8;                     // Steps.
constexpr std::size_t kMostNeighbours = 48;  // Of a nook.
constexpr std::uint32_t kIsACell = ~0U;
constexpr int kBinWidth = 8;  // Columns.
constexpr int kBins = AirMask::kSize / kBinWidth;
constexpr Effort kTestsAnEffort = 16;

Int3 size_of(const AirBox& box) { return Int3(box.max) - Int3(box.min) + 1; }

class Linker {
 public:
  // The largest box is first.
  explicit Linker(std::vector<AirBox> boxes)
      : boxes_(std::move(boxes)), exits_(boxes_.size(), kIsACell), last_looks_(boxes_.size()) {
    for (std::uint32_t box = 0; box < boxes_.size(); ++box)
      for_each_bin(box, 0, [&](std::vector<std::uint32_t>& bin) { bin.push_back(box); });
  }

  // Since this was last asked.
  Effort take_effort() { return 1 + std::exchange(tests_, 0) / kTestsAnEffort; }

  // Once those after it have been.
  void judge(std::uint32_t box, std::span<const Int3> ports) {
    const Int3 size = size_of(boxes_[box]);
    const auto holds = [&](Int3 port) { return boxes_[box].span().steps_to({port, port}) == 0; };
    if (std::min({size.x, size.y, size.z}) >= kThin || std::ranges::any_of(ports, holds)) return;
    find_neighbours(box);
    if (near_.empty() || near_[0] > box || near_.size() > kMostNeighbours || !are_joined()) return;
    exits_[box] = near_[0];
    for_each_bin(box, 0, [&](std::vector<std::uint32_t>& bin) { std::erase(bin, box); });
  }

  // Puts the cells first.
  void renumber(AirTile& tile) {
    numbers_.resize(boxes_.size());
    for (const bool cells : {true, false}) {
      for (std::uint32_t box = 0; box < boxes_.size(); ++box) {
        if ((exits_[box] == kIsACell) != cells) continue;
        numbers_[box] = order_.size();
        order_.push_back(box);
      }
      if (cells) tile.cell_count = order_.size();
    }
  }

  void write_next_box(AirTile& tile) {
    const std::uint32_t box = order_[tile.boxes.size()];
    tile.boxes.push_back(boxes_[box]);
    if (exits_[box] != kIsACell) return tile.exits.push_back(numbers_[exits_[box]]);
    find_neighbours(box);
    for (const std::uint32_t other : near_) tile.links.push_back(numbers_[other]);
    tile.first_links.push_back(tile.links.size());
  }

 private:
  bool touch(std::uint32_t a, std::uint32_t b) {
    ++tests_;
    return boxes_[a].span().steps_to(boxes_[b].span()) == 1;
  }

  template <class Visit>
  void for_each_bin(std::uint32_t box, int margin, const Visit& visit) {
    const Int3 first = glm::max(Int3(boxes_[box].min) - margin, 0) / kBinWidth;
    const Int3 last = glm::min((Int3(boxes_[box].max) + margin) / kBinWidth, kBins - 1);
    for (int z = first.z; z <= last.z; ++z) {
      for (int x = first.x; x <= last.x; ++x, tests_ += 2) visit(bins_[z][x]);
    }
  }

  // But for nooks, and in order.
  void find_neighbours(std::uint32_t box) {
    near_.clear();
    ++look_;
    for_each_bin(box, 1, [&](const std::vector<std::uint32_t>& bin) {
      for (const std::uint32_t other : bin) {
        if (std::exchange(last_looks_[other], look_) != look_ && touch(box, other))
          near_.push_back(other);
      }
    });
    std::ranges::sort(near_);
  }

  // Whether those neighbours lead to one another. The first stays first.
  bool are_joined() {
    auto unreached = near_.begin() + 1;
    for (auto from = near_.begin(); from != unreached && unreached != near_.end(); ++from) {
      unreached = std::partition(unreached, near_.end(),
                                 [&](std::uint32_t other) { return touch(*from, other); });
    }
    return unreached == near_.end();
  }

  const std::vector<AirBox> boxes_;
  std::vector<std::uint32_t> exits_;       // By box, as are the next two.
  std::vector<std::uint32_t> last_looks_;  // That came to it.
  std::vector<std::uint32_t> numbers_;     // In the tile.
  std::vector<std::uint32_t> order_;       // By number.
  std::array<std::array<std::vector<std::uint32_t>, kBins>, kBins> bins_;  // Without the nooks.
  std::vector<std::uint32_t> near_;
  std::uint32_t look_ = 0;
  Effort tests_ = 0;
};

}  // namespace

Chore link_boxes(std::vector<AirBox> boxes, std::vector<Int3> ports, AirTile& tile) {
  std::ranges::stable_sort(boxes, std::greater(), [](const AirBox& box) {
    const Int3 size = size_of(box);
    return size.x * size.y * size.z;
  });
  const auto count = static_cast<std::uint32_t>(boxes.size());
  Linker linker(std::move(boxes));
  for (std::uint32_t box = count; box-- > 0;) {
    linker.judge(box, ports);
    co_yield 2 + linker.take_effort();
  }
  linker.renumber(tile);
  tile.boxes.reserve(count);
  tile.exits.reserve(count - tile.cell_count);
  tile.first_links.reserve(tile.cell_count + 1);
  tile.first_links.push_back(0);
  while (tile.boxes.size() < count) {
    linker.write_next_box(tile);
    co_yield linker.take_effort();
  }
  tile.links.shrink_to_fit();
}

}  // namespace wary
