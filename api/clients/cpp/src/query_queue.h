// Queries from when the game asks until they are answered. For the client's thread.
#pragma once

#include <deque>

#include "mailbox.h"

namespace wary::detail {

class QueryQueue {
 public:
  QueryQueue(Mailbox& mailbox, Transport& transport) : mailbox_(mailbox), transport_(transport) {}

  // Takes the game's new queries, fails those that are out of time, and sends those whose turn has
  // come. Returns when the next will be out of time.
  Clock::time_point attend(bool world_is_whole, std::size_t server_queue);

  // Whether a query has found the server or the world gone since this was last asked. That query
  // waits to be sent again.
  bool take_doubt() { return std::exchange(doubt_, false); }

 private:
  void send(Query query);
  void answer(const Query& query, Reply reply);

  Mailbox& mailbox_;
  Transport& transport_;
  std::deque<Query> waiting_;  // In order of ticket, and so of deadline.
  std::size_t under_way_ = 0;
  bool doubt_ = false;
};

}  // namespace wary::detail
