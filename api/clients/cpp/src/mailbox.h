// All that the game's thread and the client's share. It lives until both have let go.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "backlog.h"
#include "transport.h"

namespace wary::detail {

struct Query {
  std::uint64_t ticket;
  const char* method;
  std::string request;
  Clock::time_point deadline;
  std::uint64_t after_tick;  // Counted as Mailbox::ticks_given is.
};

struct Mailbox {
  // Past this, ticks merge, so a game that does not poll costs bounded memory and misses no change.
  static constexpr int kMostRepliesUnread = 8;

  Mailbox(Options given, World wanted)
      : options(std::move(given)), world(std::move(wanted)), backlog(options, world) {}

  // Moves `drafts` into the backlog. The caller holds backlog_mutex.
  void file_drafts();
  // The caller holds `mutex`.
  void wake_session() const {
    if (transport != nullptr) transport->wake();
  }

  const Options options;
  const World world;

  // Taken before `mutex`, and never held across a call. The game's thread takes it only when it is
  // so far ahead of the client's that it must do its own filing to bound `drafts`.
  std::mutex backlog_mutex;
  Backlog backlog;
  std::uint64_t ticks_filed = 0;

  std::mutex mutex;  // Guards what follows, and is held only to hand things over.
  std::condition_variable changed;
  Transport* transport = nullptr;

  // From the game.
  std::vector<Draft> drafts;
  std::vector<Query> queries;
  std::uint64_t ticks_given = 0;
  bool game_is_waiting = false;
  std::optional<Clock::time_point> close_by;

  // To the game.
  News news;
  int replies_unread = 0;
  std::deque<std::pair<std::uint64_t, Reply>> answers;  // By ticket.
  Status status;                                        // But for ticks_behind.
  std::uint64_t ticks_answered = 0;
  GameClock clock;  // At the last of those.
  bool world_is_whole = false;
  bool closed = false;
};

}  // namespace wary::detail
