#include "tests/jobs/senses/stage.h"

#include <stdexcept>

namespace wary::test {

std::shared_ptr<const Perception> sense(const Sense& kind, const Options& options) {
  auto perception = std::make_shared<Perception>(kind, options.identifier);
  perception->refresh_seconds = options.refresh_seconds;
  perception->notices = options.notices.value_or(perception->notices);
  perception->quiet = options.quiet;
  return perception;
}

Stage::Stage(const Perceptions& perceptions, const LevelData& level, const WorldLimits& limits,
             MemoryGrant grant)
    : Game(WorldSetup{
          .level = std::make_shared<Level>(level),
          .profiles = {{"npc", {}, perceptions}, {"ghost", {.intangible = true}, perceptions}},
          .limits = limits,
          .grant = std::move(grant)}) {
  tick_seconds = kTick;
}

Lines Stage::changes(const ReplyRoom& room) {
  constexpr std::array kKinds{" gained ", " lost ", " forgotten ", " attitude ", " event "};
  next.room = room;
  output = &tick();
  report = &output->changes;
  Lines lines;
  for (const ChangeReport::Group& group : report->groups) {
    for (const Change& change : group.changes) {
      lines.push_back(std::to_string(change.owner) + " " + group.key +
                      kKinds.at(static_cast<int>(change.kind)) +
                      (change.attitude ? std::to_string(change.subject) : "nobody"));
    }
  }
  return lines;
}

Lines Stage::changes_over(int ticks) {
  Lines lines;
  for (; ticks > 0; --ticks) {
    for (const std::string& line : changes()) lines.push_back(line);
  }
  return lines;
}

Lines Stage::keys(EntityId owner) const {
  const std::vector<EntryView> views = simulation.blackboard(owner).value();
  Lines names;
  for (const EntryView& view : views) names.emplace_back(view.key);
  return names;
}

EntryView Stage::entry(EntityId owner, std::string_view key) const {
  const std::vector<EntryView> views = simulation.blackboard(owner).value();
  for (const EntryView& view : views) {
    if (view.key == key) return view;
  }
  throw std::out_of_range("no entry " + std::string(key));
}

Ids Stage::known(EntityId owner, std::string_view key) const {
  Ids ids;
  for (const Contact& each : entry(owner, key).contacts) ids.push_back(each.id);
  return ids;
}

Ids Stage::current(EntityId owner, std::string_view key) const {
  Ids ids;
  for (const Contact& each : entry(owner, key).contacts) {
    if (each.current) ids.push_back(each.id);
  }
  return ids;
}

Contact Stage::contact(EntityId owner, std::string_view key, EntityId subject) const {
  for (const Contact& each : entry(owner, key).contacts) {
    if (!each.anonymous && each.id == subject) return each;
  }
  throw std::out_of_range("no contact with " + std::to_string(subject));
}

}  // namespace wary::test
