// The one oneTBB arena in which every world computes.
//
// A caller's own thread joins the arena, so a tick changes threads nowhere between its request and
// its reply. It works only on its own call, helped by `threads` - 1 workers that all calls share.
#pragma once

#include <functional>
#include <memory>

namespace wary {

class Workers {
 public:
  // 0: one for each core that this process may use.
  explicit Workers(unsigned threads);
  ~Workers();

  unsigned threads() const { return threads_; }

  // Any number of threads may call it. The caller may hold locks: it runs no other call's tasks.
  void run(const std::function<void()>& work);

  // Queries hold one of these while they run, which keeps half the callers' seats for ticks.
  class QuerySeat {
   public:
    explicit QuerySeat(Workers& workers);
    QuerySeat(const QuerySeat&) = delete;
    QuerySeat& operator=(const QuerySeat&) = delete;
    ~QuerySeat();

   private:
    Workers& workers_;
  };

 private:
  struct State;

  unsigned threads_;
  std::unique_ptr<State> state_;
};

}  // namespace wary
