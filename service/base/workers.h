// Where calls compute.
//
// A caller's own thread does its work, so a tick changes threads nowhere between its request and
// its reply, and never waits for another world. It may be helped by `threads` - 1 oneTBB workers
// that all calls share.
#pragma once

#include <functional>
#include <memory>

namespace wary {

class Workers {
 public:
  // 0: one for each core that this process may use, or for each core's worth of its CPU quota.
  explicit Workers(unsigned threads);
  ~Workers();

  unsigned threads() const { return threads_; }

  // Any number of threads may call these. The caller may hold locks: it runs no other call's tasks.

  // When many calls are being helped already, this one runs alone.
  void run(const std::function<void()>& work);
  // For work that is over before a worker would have woken.
  static void run_alone(const std::function<void()>& work);

 private:
  struct State;

  unsigned threads_;
  std::unique_ptr<State> state_;
};

}  // namespace wary
