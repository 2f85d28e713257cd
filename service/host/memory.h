// The account of a server's memory. Whatever a client can make large is entered here before it is
// made. Any number of threads may use an Account; a Holding is for one at a time.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "service/base/refusal.h"
#include "service/wire/limits.h"

namespace wary {

// What memory is wanted for. Each may fill so many 32nds of an account, so a world that can
// take no more entities still senses and takes orders, and can always be sent the tick that
// despawns some.
enum class Use : std::uint8_t { kContents = 28, kContacts = 29, kEvents = 30, kRequests = 32 };

class Account {
 public:
  // `owner` and `flags` are for refusals, such as "the server" and "--max-memory-mib". What this
  // account holds counts against `parent` too.
  Account(std::size_t limit, std::string owner, const char* flags,
          std::shared_ptr<Account> parent = nullptr);

  std::size_t limit() const { return limit_; }
  std::size_t used() const { return used_; }
  // What could be taken now.
  std::size_t room(Use use) const;

  // Returns the account that is short, having taken nothing; or null.
  const Account* take(std::size_t bytes, Use use);
  // Unchecked: for memory given back, or found to be held already.
  void adjust(std::ptrdiff_t bytes);

  Refusal shortage(std::size_t bytes, Use use) const;

 private:
  std::size_t ceiling(Use use) const { return limit_ / 32 * static_cast<std::size_t>(use); }

  const std::size_t limit_;
  const std::string owner_;
  const char* const flags_;
  const std::shared_ptr<Account> parent_;
  std::atomic<std::size_t> used_ = 0;
};

std::shared_ptr<Account> server_account(const ServerLimits& limits);
// The most that one world may take of it.
std::shared_ptr<Account> share_of(std::shared_ptr<Account> server, const ServerLimits& limits,
                                  std::string owner);

// Some bytes of an account, given back at the end.
class Holding {
 public:
  explicit Holding(std::shared_ptr<Account> account) : account_(std::move(account)) {}
  Holding(Holding&& other) noexcept;
  Holding& operator=(Holding&&) = delete;
  ~Holding() { set(0); }

  std::size_t bytes() const { return bytes_; }

  // Returns the account that is short, or null if it has grown.
  const Account* try_grow(std::size_t more, Use use);
  // Throws Refusal.
  void grow(std::size_t more, Use use);
  // Unchecked.
  void set(std::size_t bytes);

 private:
  std::shared_ptr<Account> account_;
  std::size_t bytes_ = 0;
};

// Keeps the whole process's allocator from hoarding free pages, and worlds from sharing its locks.
void tune_allocator();
// Hands the allocator's free pages back to the system. Takes some milliseconds.
void return_free_memory();

}  // namespace wary
