#include "geometry/trace/zones.h"

#include <algorithm>

namespace wary {

Zones::Zones(const std::vector<std::shared_ptr<const Zone>>& zones) {
  std::vector<BoxTree::Item> items;
  items.reserve(zones.size());
  for (std::uint32_t i = 0; i < zones.size(); ++i) {
    items.push_back({zones[i]->bounds, i});
    last_serial_ = std::max(last_serial_, zones[i]->serial);
  }
  BoxTree::put_in_order(items);
  tree_.fit(items);
  by_place_.reserve(items.size());
  for (const BoxTree::Item& item : items) by_place_.push_back(zones[item.id]);
}

}  // namespace wary
