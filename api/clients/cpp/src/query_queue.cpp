#include "query_queue.h"

#include <algorithm>

namespace wary::detail {
namespace {

constexpr std::size_t kMostUnderWay = 8;

bool finds_world_gone(const Error& error) {
  return error.code == Code::kUnavailable ||
         (error.code == Code::kNotFound && error.message.starts_with("world:"));
}

}  // namespace

Clock::time_point QueryQueue::attend(bool world_is_whole, std::size_t server_queue) {
  std::unique_lock lock(mailbox_.mutex);
  for (Query& query : std::exchange(mailbox_.queries, {})) waiting_.push_back(std::move(query));
  const std::uint64_t ticks_answered = mailbox_.ticks_answered;
  lock.unlock();

  const std::size_t room = std::clamp<std::size_t>(server_queue, 1, kMostUnderWay);
  for (; !waiting_.empty(); waiting_.pop_front()) {
    Query& first = waiting_.front();
    if (first.deadline <= Clock::now()) {
      answer(first, {{Code::kDeadlineExceeded, "the world was not ready within query_timeout"}});
    } else if (world_is_whole && !doubt_ && under_way_ < room &&
               first.after_tick <= ticks_answered) {
      send(std::move(first));
    } else {
      return first.deadline;
    }
  }
  return Clock::time_point::max();
}

void QueryQueue::send(Query query) {
  ++under_way_;
  const auto kept = std::make_shared<Query>(std::move(query));
  transport_.call(kept->method, kept->request, kept->deadline, [this, kept](Reply reply) {
    --under_way_;
    if (!finds_world_gone(reply.error)) return answer(*kept, std::move(reply));
    doubt_ = true;
    const auto place = std::find_if(waiting_.begin(), waiting_.end(),
                                    [&](const Query& each) { return each.ticket > kept->ticket; });
    waiting_.insert(place, std::move(*kept));
  });
}

void QueryQueue::answer(const Query& query, Reply reply) {
  const std::lock_guard guard(mailbox_.mutex);
  mailbox_.answers.emplace_back(query.ticket, std::move(reply));
  mailbox_.changed.notify_all();
}

}  // namespace wary::detail
