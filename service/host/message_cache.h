#pragma once

#include <memory>
#include <mutex>

namespace wary {

// Keeps one message between uses, so that a steady tick finds its large arrays allocated and in
// the cache. Any number of threads may call it.
template <class Message>
class MessageCache {
 public:
  // The one that is kept, as it was left, or else a new one. With `keep` it comes back when its
  // last owner lets go, which may be after this has gone.
  std::shared_ptr<Message> take(bool keep) {
    std::unique_ptr<Message> message = slot_->exchange(nullptr);
    if (!message) message = std::make_unique<Message>();
    if (!keep) return message;
    return {message.release(),
            [slot = slot_](Message* used) { slot->exchange(std::unique_ptr<Message>(used)); }};
  }

 private:
  struct Slot {
    std::unique_ptr<Message> exchange(std::unique_ptr<Message> other) {
      const std::lock_guard guard(mutex);
      message.swap(other);
      return other;
    }

    std::mutex mutex;
    std::unique_ptr<Message> message;
  };

  std::shared_ptr<Slot> slot_ = std::make_shared<Slot>();
};

}  // namespace wary
