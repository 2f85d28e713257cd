// Rows leave a Batch: for the server, for their age, or with an entity that despawned.
#include <algorithm>
#include <utility>

#include "batch.h"
#include "from_wire.h"
#include "subjects.h"
#include "to_wire.h"

namespace wary::detail {

void Batch::cut_ties() {
  if (departed_.empty() && teleported_.empty()) return;
  for (Entity& waiting : entities_) {
    if (waiting.rest) cut_ties(*waiting.rest);
  }
  std::deque<Event> kept;
  for (Event& event : events_) {
    if (cut_ties(event)) kept.push_back(std::move(event));
  }
  events_ = std::move(kept);
  departed_.clear();
  teleported_.clear();
}

bool Batch::left_after(Id id, std::uint64_t number) const {
  const auto departure = departed_.find(id);
  return departure != departed_.end() && departure->second.number > number;
}

void Batch::cut_ties(Rest& rest) const {
  const auto lost_squad = [&](const auto& waiting) {
    return waiting.row.has_squad() && left_after(waiting.row.squad(), waiting.number);
  };
  if (rest.spawn && lost_squad(*rest.spawn)) rest.spawn->row.clear_squad();
  for (Numbered<v1::Update>& update : rest.updates) {
    if (!lost_squad(update)) continue;
    update.row.clear_squad();
    update.row.set_leave_squad(true);
  }
  for (Numbered<v1::Focus>& focus : rest.focus) {
    if (left_after(focus.row.subject(), focus.number)) focus.row.clear_subject();
  }
  for (Numbered<v1::Order>& order : rest.orders) cut_ties(order);
}

// One that has taken a target's id since is a stranger.
void Batch::cut_ties(Numbered<v1::Order>& given) const {
  v1::Order& order = given.row;
  const auto is_gone = [&](Id id) { return left_after(id, given.number); };
  if (const auto subject = subject_of(order); subject && is_gone(*subject)) order.mutable_stop();
  if (order.move_to().has_hide_from() && is_gone(order.move_to().hide_from()))
    order.mutable_move_to()->clear_hide_from();
  if (order.flee().entities().empty()) return;
  v1::Flee& flee = *order.mutable_flee();
  erase_from(flee.mutable_entities(), is_gone);
  if (flee.entities().empty() && flee.positions().empty() && !flee.known_enemies())
    order.mutable_stop();
}

// Returns whether the event is still of use.
bool Batch::cut_ties(Event& event) const {
  const auto last_place = [&](Id id) {
    return left_after(id, event.number) ? departed_.at(id).unseen_at : std::nullopt;
  };
  if (auto* noise = std::get_if<v1::Noise>(&event.row)) {
    const std::optional<Vec3> place = last_place(noise->source());
    if (place && noise->has_source() && !noise->has_position()) {
      *noise->mutable_position() = to_wire(*place);
    }
    return true;
  }
  if (auto* damage = std::get_if<v1::Damage>(&event.row)) {
    const auto place = last_place(damage->has_causer() ? damage->causer() : damage->instigator());
    if (place && (damage->has_causer() || damage->has_instigator()) && !damage->has_from()) {
      *damage->mutable_from() = to_wire(*place);
    }
    const auto jump = teleported_.find(damage->victim());
    if (jump != teleported_.end() && jump->second > event.number) damage->clear_impulse();
    return !left_after(damage->victim(), event.number);
  }
  const v1::Report& report = std::get<v1::Report>(event.row);
  return !left_after(report.owner(), event.number) && !left_after(report.subject(), event.number);
}

std::size_t Batch::drop_events(double oldest_time, std::size_t most) {
  const std::size_t before = events_.size();
  while (!events_.empty() && events_.front().time < oldest_time) events_.pop_front();
  while (events_.size() > most) events_.pop_front();
  return before - events_.size();
}

const Pose* Batch::pose_of(Id id) const {
  const auto place = places_.find(id);
  if (place == places_.end()) return nullptr;
  const Entity& waiting = entities_[place->second];
  return waiting.posed && !(waiting.rest && waiting.rest->despawn) ? &waiting.pose : nullptr;
}

v1::TickRequest Batch::take() {
  v1::TickRequest out;
  out.set_time(time_);
  for (auto& [name, profiles] : std::exchange(profiles_, {})) {
    for (v1::Profile& profile : profiles) out.add_profiles()->Swap(&profile);
  }
  for (auto& [teams, relations] : std::exchange(relations_, {})) {
    for (v1::Relation& relation : relations) out.add_relations()->Swap(&relation);
  }
  for (auto& [name, prefabs] : std::exchange(prefabs_, {})) {
    for (v1::Mesh& prefab : prefabs) out.add_prefabs()->Swap(&prefab);
  }
  for (const std::string& name : std::exchange(dropped_prefabs_, {})) out.add_drop_prefabs(name);
  for (const auto& [name, edits] : std::exchange(parts_, {}))
    edits.write(name, out.mutable_parts());
  for (const auto& [name, edits] : std::exchange(volumes_, {}))
    edits.write(name, out.mutable_volumes());
  for (const auto& [name, edits] : std::exchange(links_, {}))
    edits.write(name, out.mutable_links());
  write_entities(out);
  for (Event& event : std::exchange(events_, {})) {
    if (auto* noise = std::get_if<v1::Noise>(&event.row)) out.add_noises()->Swap(noise);
    if (auto* damage = std::get_if<v1::Damage>(&event.row)) out.add_damages()->Swap(damage);
    if (auto* report = std::get_if<v1::Report>(&event.row)) out.add_reports()->Swap(report);
  }
  return out;
}

void Batch::write_entities(v1::TickRequest& out) {
  std::vector<Numbered<v1::Spawn>*> spawns;
  std::vector<Numbered<v1::Update>*> updates;
  v1::Poses& poses = *out.mutable_poses();
  for (Entity& waiting : entities_) {
    const Id id = waiting.pose.id;
    if (waiting.posed) {
      poses.add_ids(id);
      append(waiting.pose.position, poses.mutable_positions());
      append(waiting.pose.facing, poses.mutable_facings());
      if (waiting.pose.teleported) poses.add_teleported(id);
    }
    if (waiting.wants_blackboard) out.add_blackboards_of(id);
    if (waiting.wants_debug_log) out.add_debug_of(id);
    if (!waiting.rest) continue;
    Rest& more = *waiting.rest;
    if (more.despawn) out.add_despawns(id);
    if (more.spawn) spawns.push_back(&*more.spawn);
    for (Numbered<v1::Update>& update : more.updates) updates.push_back(&update);
    for (Numbered<v1::Focus>& focus : more.focus) out.add_focus()->Swap(&focus.row);
    for (Numbered<v1::Order>& order : more.orders) out.add_orders()->Swap(&order.row);
  }
  // The server spawns members last, and so must a tick that is cut into pieces.
  std::sort(spawns.begin(), spawns.end(), [](const auto* a, const auto* b) {
    return std::pair(a->row.has_squad(), a->number) < std::pair(b->row.has_squad(), b->number);
  });
  std::sort(updates.begin(), updates.end(),
            [](const auto* a, const auto* b) { return a->number < b->number; });
  for (auto* spawn : spawns) out.add_spawns()->Swap(&spawn->row);
  for (auto* update : updates) out.add_updates()->Swap(&update->row);
  entities_.clear();
  places_.erase(places_.begin(), places_.end());  // Unlike clear(), this keeps its room.
}

void Batch::put_back(const std::vector<v1::TickRequest>& requests) {
  std::deque<Event> later_events = std::exchange(events_, {});
  const v1::TickRequest later = take();
  for (const v1::TickRequest& request : requests) add_rows(request);
  add_rows(later);
  for (Event& event : later_events) {
    event.number = ++rows_;
    events_.push_back(std::move(event));
  }
}

// These rows were let in once, so there is nothing new to refuse.
void Batch::add_rows(const v1::TickRequest& request) {
  const auto add_all = [&](const auto& rows) {
    for (const auto& row : rows) add(row);
  };
  set_time(request.time());
  for (const Id id : request.despawns()) add(Despawn{id});
  cut_ties();
  add_all(request.profiles());
  add_all(request.relations());
  add_all(request.spawns());
  add_all(request.updates());
  const v1::Poses& poses = request.poses();
  for (int row = 0; row < poses.ids_size(); ++row) {
    add(Pose{poses.ids(row), xyz_at(poses.positions(), row), xyz_at(poses.facings(), row)});
  }
  for (const Id id : poses.teleported()) {
    if (is_alive(id)) entity(id).pose.teleported = true;
  }
  add_all(request.prefabs());
  add_all(request.parts());
  for (const std::string& name : request.drop_prefabs()) add(DropPrefab{name});
  add_all(request.volumes());
  add_all(request.links());
  // Not by add(), which would take them for the doing of whoever has an id now.
  for (const v1::Noise& noise : request.noises()) events_.push_back({++rows_, time_, noise});
  for (const v1::Damage& damage : request.damages()) events_.push_back({++rows_, time_, damage});
  add_all(request.reports());
  add_all(request.focus());
  add_all(request.orders());
  for (const Id id : request.blackboards_of()) add(BlackboardOf{id});
  for (const Id id : request.debug_of()) add(DebugOf{id});
}

}  // namespace wary::detail
