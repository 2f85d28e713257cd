// Wary's C++ client: one world on one server, kept up from a thread of the client's own.
//
//   wary::Client client({.address = "unix:/run/wary/socket"}, {.name = "match", .level = level});
//   client.spawn({.id = 1, .position = {0, 0, 5}});
//   client.order(1, wary::MoveTo{{20, 0, 5}});
//   // Each frame:
//   for (const wary::Move& move : client.poll().moves) client.pose(move.id, move.position);
//   client.tick(now);
//
// Nothing but wait() and the destructor waits for the server, and failures are never exceptions.
// Call one Client from one thread at a time. These headers need C++17 and the standard library.
#pragma once

#include <memory>
#include <string_view>

#include "wary/news.h"
#include "wary/queries.h"
#include "wary/rows.h"

namespace wary {
inline namespace client_v1 {

// The text of PEM files, not their paths.
struct Tls {
  std::string ca{};           // Who may vouch for the server. Empty: the system's authorities.
  std::string client_cert{};  // With `client_key`, for mutual TLS.
  std::string client_key{};
  std::string server_name{};  // Empty: the address's host.
};

struct Options {
  std::string address = "127.0.0.1:7451";  // HOST:PORT or unix:PATH.
  std::string token{};                     // White space round it is ignored.
  std::optional<Tls> tls{};

  // Wall-clock seconds.
  double tick_timeout = 5;     // Then the client dials again and repeats the tick.
  double setup_timeout = 300;  // The same, for uploading the level and for creating the world.
  double query_timeout = 10;   // From the call, time without a server included. Then it fails.
  double close_timeout = 0.2;  // The longest that the destructor takes.

  // Noises, damage and reports wait for a slow or absent server this long, in game seconds...
  double max_event_age = 2;
  // ...and only this many of them, the newest, besides those of the last tick.
  std::size_t max_waiting_events = 16'384;
  std::size_t max_open_queries = 1024;  // One more fails with kResourceExhausted.
};

// A world of this name on the server is replaced. So is another level of this one's name, unless
// another world uses it.
struct World {
  std::string name{};
  Level level{};  // The client keeps it, to upload again.
  std::vector<Profile> profiles{};
  std::vector<Relation> relations{};
  std::uint64_t seed = 0;
};

enum class State {
  kConnecting,  // No server answers.
  kSending,     // The level and the world are on their way.
  kReady,
  kRefused,  // The options, the token, the level or the world will not do. It tries on, slowly.
};

// Such as "ready".
const char* to_string(State state);

struct Status {
  State state = State::kConnecting;
  Error error{};                     // The last failure, until it is kReady again.
  std::uint64_t ticks_behind = 0;    // Calls of tick() that the server has not answered yet.
  std::uint64_t ticks_merged = 0;    // Those that went with a later one, in all.
  std::uint64_t events_dropped = 0;  // For max_event_age or max_waiting_events, in all.
  std::uint64_t restores = 0;        // Times that the world was created again.
};

class Client {
 public:
  // Starts to connect, and returns at once.
  Client(Options options, World world);
  // Deletes the world, if the server answers within close_timeout. Open queries get no answer.
  ~Client();
  // The one moved from may only be destroyed or assigned to.
  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;

  // ---- What happened. It goes with the next tick(), and mistakes come back as rejections.

  void set_profile(Profile profile);
  void set_relation(Relation relation);
  void set_part(Part part);
  void remove_part(std::string name);
  void set_link(Link link);
  void remove_link(std::string name);
  void set_volume(Volume volume);
  void remove_volume(std::string name);
  // A shape for this world's parts. A known name replaces it, in the parts that place it too.
  void set_prefab(Mesh prefab);
  // Rejected if a part still places it when the tick ends.
  void drop_prefab(std::string name);

  void spawn(Spawn spawn);
  void despawn(Id id);
  void update(Update update);
  // A zero facing keeps the last.
  void pose(Id id, Vec3 position, Vec3 facing = {});
  // A pose from which no velocity is inferred.
  void teleport(Id id, Vec3 position, Vec3 facing = {});

  void noise(Noise noise);
  void damage(Damage damage);
  void report(Report report);

  // Whom its Tracking follows; nullopt is nobody.
  void focus(Id npc, std::optional<Id> subject);
  // Without `steering`, it uses its profile's.
  void order(Id npc, Order order, std::optional<Steering> steering = std::nullopt);

  // Each comes once, in the News of the next tick.
  void request_blackboard(Id owner);
  void request_debug_log(Id npc);
  // For every tick from the next. Refreshes and plans past it wait. nullopt is the server's limit.
  void set_trace_budget(std::optional<std::uint32_t> traces);

  // ---- Each frame

  // Hands over all of the above. `time` is the game's clock; if it has gone back, no time passes
  // in this tick. While the server is busy or away, ticks merge.
  void tick(double time);
  // Takes what has arrived, updates the mirror, and calls the queries' callbacks. The result is
  // valid until the next poll(). With eight replies unread, ticks merge.
  const News& poll();

  Status status() const;
  // Blocks until the world is on the server and every tick and query so far is answered; poll()
  // then has the answers. False if `seconds` passed first. For tools, tests and lockstep games.
  bool wait(double seconds);

  // ---- The mirror, as of the last poll() and valid until the next.

  const std::vector<Subject>& current(Id owner, std::string_view key) const;
  // Each key that has a subject.
  const std::vector<CurrentEntry>& current(Id owner) const;

  // ---- Queries. Each sees the world after every earlier tick(), and perhaps after later ones.

  void raycast(const Raycast& query, OnAnswer<Hit> then);
  void sweep(const Sweep& query, OnAnswer<Hit> then);
  void find_ground(const FindGround& query, OnAnswer<Hit> then);
  void overlap(const Overlap& query, OnAnswer<std::vector<Id>> then);
  void avoid_obstacles(const AvoidObstacles& query, OnAnswer<AvoidanceTarget> then);
  // A row is absent where no heading is clear, or there is no cover.
  void find_clear_heading(const FindClearHeading& query, OnAnswer<std::optional<Vec3>> then);
  void find_cover(const FindCover& query, OnAnswer<std::optional<Vec3>> then);
  void plan_flee(const PlanFlee& query, OnAnswer<FleePlan> then);
  void find_path(const FindPath& query, OnAnswer<FoundPath> then);
  // A row has its spots, best first.
  void find_positions(const FindPositions& query, OnAnswer<std::vector<ScoredSpot>> then);
  void get_blackboards(const std::vector<Id>& owners, OnAnswer<Blackboard> then);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace client_v1
}  // namespace wary
