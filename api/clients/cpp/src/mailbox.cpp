#include "mailbox.h"

#include "from_wire.h"

namespace wary::detail {

void Mailbox::file_drafts() {
  std::vector<Draft> taken;
  {
    const std::lock_guard guard(mutex);
    taken.swap(drafts);
  }
  for (const Draft& draft : taken) {
    News refused;
    const std::size_t dropped = backlog.add(draft, refused);
    ++ticks_filed;
    const std::lock_guard guard(mutex);
    status.events_dropped += dropped;
    merge(std::move(refused), news);
  }
}

}  // namespace wary::detail
