#include "tests/fuzz/promises.h"

#include <cmath>
#include <memory>
#include <stdexcept>
#include <vector>

namespace wary::test {
namespace {

using Field = google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::RepeatedPtrField;

void check_values(const Message& message) {
  using R = google::protobuf::Reflection;
  const R& reflection = *message.GetReflection();
  std::vector<const Field*> fields;
  reflection.ListFields(message, &fields);
  for (const Field* field : fields) {
    const bool list = field->is_repeated();
    for (int row = 0; row < (list ? reflection.FieldSize(message, field) : 1); ++row) {
      const auto get = [&](auto single, auto repeated) {
        return list ? (reflection.*repeated)(message, field, row)
                    : (reflection.*single)(message, field);
      };
      bool sound = true;
      if (field->cpp_type() == Field::CPPTYPE_FLOAT) {
        sound = std::isfinite(get(&R::GetFloat, &R::GetRepeatedFloat));
      } else if (field->cpp_type() == Field::CPPTYPE_DOUBLE) {
        sound = std::isfinite(get(&R::GetDouble, &R::GetRepeatedDouble));
      } else if (field->cpp_type() == Field::CPPTYPE_ENUM) {
        const int value = get(&R::GetEnumValue, &R::GetRepeatedEnumValue);
        sound = field->enum_type()->FindValueByNumber(value) != nullptr;
      } else if (field->cpp_type() == Field::CPPTYPE_MESSAGE) {
        check_values(list ? reflection.GetRepeatedMessage(message, field, row)
                          : reflection.GetMessage(message, field));
      }
      if (!sound) require(false, field->full_name() + " is finite, or has a name");
    }
  }
}

std::string describe(const std::tuple<std::uint64_t, std::string, std::uint64_t>& contact) {
  const auto& [owner, key, subject] = contact;
  return std::to_string(owner) + " " + key + " " + std::to_string(subject);
}

}  // namespace

void require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error("broken promise: " + promise);
}

void check_reply(const Message& reply, std::size_t max_bytes) {
  const std::string bytes = reply.SerializeAsString();
  require(bytes.size() <= max_bytes, "a reply is within --max-reply-bytes");
  require(std::unique_ptr<Message>(reply.New())->ParseFromString(bytes), "a reply can be parsed");
  check_values(reply);
}

void Ledger::note(const RepeatedPtrField<v1::Profile>& profiles) {
  for (const v1::Profile& profile : profiles) note(profile.perceptions());
}

void Ledger::note(const RepeatedPtrField<v1::Perception>& perceptions) {
  for (const v1::Perception& perception : perceptions) some_are_quiet_ |= perception.quiet();
}

void Ledger::note(const v1::TickRequest& request, const v1::TickResponse& reply) {
  require(reply.sequence() == request.sequence(), "a reply has its request's sequence");
  require(reply.rejected_size() <= 1000, "a reply lists at most 1,000 rejections");
  exact_ = exact_ && reply.more_rejected() == 0;
  note(request.profiles());
  for (const v1::Update& update : request.updates()) note(update.perceptions());
  for (const v1::Changes& changes : reply.changes()) note(changes);
  if (!exact_) return;

  std::set<std::pair<std::string, int>> rejected;
  for (const v1::Rejection& rejection : reply.rejected()) {
    require(rejection.code() != "INTERNAL" && !rejection.reason().empty(), "a rejection says why");
    rejected.emplace(rejection.field(), rejection.row());
  }
  for (int row = 0; row < request.despawns_size(); ++row) {
    require((entities_.erase(request.despawns(row)) == 0) == rejected.contains({"despawns", row}),
            "a despawn is rejected exactly when its id is unknown");
  }
  for (int row = 0; row < request.spawns_size(); ++row) {
    require(rejected.contains({"spawns", row}) || entities_.insert(request.spawns(row).id()).second,
            "no id is spawned twice");
  }
  check(reply.moves());
}

void Ledger::note(const v1::Changes& changes) {
  const int rows = changes.owners_size();
  const int causes = changes.tags().empty() ? 0 : rows;
  require(changes.subjects_size() == rows && changes.kinds_size() == rows &&
              changes.attitudes_size() == rows && changes.positions_size() == 3 * rows &&
              changes.strengths_size() == rows && changes.tags_size() == causes &&
              changes.instigators_size() == causes && changes.instigated_size() == causes,
          "the arrays of changes are parallel");
  for (int row = 0; row < rows; ++row) {
    const Contacts::key_type contact{changes.owners(row), changes.key(), changes.subjects(row)};
    const v1::Change kind = changes.kinds(row);
    if (kind == v1::CHANGE_GAINED || kind == v1::CHANGE_ATTITUDE) {
      current_[contact] = changes.attitudes(row);
    }
    if (kind == v1::CHANGE_LOST) current_.erase(contact);
  }
}

void Ledger::check(const v1::Moves& moves) const {
  const int rows = moves.ids_size();
  require(moves.positions_size() == 3 * rows && moves.velocities_size() == 3 * rows &&
              moves.facings_size() == 3 * rows && moves.goals_size() == 3 * rows &&
              moves.states_size() == rows &&
              (moves.routes().empty() || moves.routes_size() == rows),
          "the arrays of moves are parallel");
  std::set<std::uint64_t> seen;
  for (int row = 0; row < rows; ++row) {
    require(entities_.contains(moves.ids(row)) && seen.insert(moves.ids(row)).second,
            "each move is for a different living entity");
    require(moves.states(row) != v1::MOVE_STATE_UNSPECIFIED, "a move has a state");
    const float* facing = moves.facings().data() + 3 * row;
    require(std::abs(std::hypot(facing[0], facing[1], facing[2]) - 1) < 1e-3F,
            "a move's facing has unit length");
  }
}

void Ledger::check(const v1::GetBlackboardsResponse& truth) const {
  Contacts expected;
  for (const v1::Blackboard& blackboard : truth.blackboards()) {
    for (const auto& [key, entry] : blackboard.entries()) {
      for (const auto& [list, attitude] : {std::pair{&entry.enemies(), v1::ATTITUDE_ENEMY},
                                           {&entry.allies(), v1::ATTITUDE_ALLY},
                                           {&entry.neutrals(), v1::ATTITUDE_NEUTRAL}}) {
        for (const v1::Contact& contact : *list) {
          if (contact.current()) expected[{blackboard.owner(), key, contact.id()}] = attitude;
        }
      }
    }
  }
  for (const auto& [contact, attitude] : current_) {
    const auto found = expected.find(contact);
    if (found != expected.end() && found->second == attitude) continue;
    require(false, "what the changes leave current is on the blackboard: " + describe(contact));
  }
  for (const auto& [contact, attitude] : expected) {
    if (some_are_quiet_ || current_.contains(contact)) continue;
    require(false, "what is current on a blackboard came as a change: " + describe(contact));
  }
}

}  // namespace wary::test
