// A sense's settings, from its message. A new sense adds a `read` and a line in read_sense().
#include "service/wire/profiles.h"

namespace wary::wire {
namespace {

template <class Message>
void read_memory(const Message& in, const Path& path, float& seconds) {
  read_number(WARY_GIVEN(in, memory_seconds), range::kSeconds, path / "memory_seconds", seconds);
}

Surroundings read(const Reader& reader, const v1::Surroundings& in, const Path& path) {
  Surroundings out;
  reader.length(WARY_GIVEN(in, radius), reader.sense_ranges(), path / "radius", out.radius);
  read_count(WARY_GIVEN(in, max_contacts), reader.contact_counts(), path / "max_contacts",
             out.max_contacts);
  return out;
}

Sight read(const Reader& reader, const v1::Sight& in, const Path& path) {
  Sight out;
  reader.length(WARY_GIVEN(in, range), reader.sense_ranges(), path / "range", out.range);
  out.lose_range = Sight::kLoseRangeFactor * out.range;
  reader.length(WARY_GIVEN(in, lose_range), reader.sense_ranges(), path / "lose_range",
                out.lose_range);
  if (out.lose_range < out.range) {
    (path / "lose_range")
        .refuse("must be at least the range, " + number_text(reader.frame().length_out(out.range)) +
                ", not " + number_text(in.lose_range()));
  }
  read_number(WARY_GIVEN(in, field_of_view), range::kFieldOfView, path / "field_of_view",
              out.field_of_view);
  read_count(WARY_GIVEN(in, body_points), range::kBodyPoints, path / "body_points",
             out.body_points);
  read_count(WARY_GIVEN(in, max_contacts), reader.contact_counts(), path / "max_contacts",
             out.max_contacts);
  read_number(WARY_GIVEN(in, grace_seconds), range::kSeconds, path / "grace_seconds",
              out.grace_seconds);
  read_number(WARY_GIVEN(in, notice_seconds), range::kSeconds, path / "notice_seconds",
              out.notice_seconds);
  read_memory(in, path, out.memory_seconds);
  return out;
}

Tracking read(const Reader& reader, const v1::Tracking& in, const Path& path) {
  Tracking out;
  reader.length(WARY_GIVEN(in, range), reader.sense_ranges(), path / "range", out.range);
  read_memory(in, path, out.memory_seconds);
  return out;
}

Hearing read(const v1::Hearing& in, const Path& path) {
  Hearing out;
  read_number(WARY_GIVEN(in, sensitivity), range::kSensitivity, path / "sensitivity",
              out.sensitivity);
  read_memory(in, path, out.memory_seconds);
  return out;
}

DamageTaken read(const v1::DamageTaken& in, const Path& path) {
  DamageTaken out;
  read_memory(in, path, out.memory_seconds);
  return out;
}

Sense read_sense(const Reader& reader, const v1::Perception& in, const Path& path) {
  switch (in.kind_case()) {
    case v1::Perception::kSurroundings:
      return read(reader, in.surroundings(), path / "surroundings");
    case v1::Perception::kSight:
      return read(reader, in.sight(), path / "sight");
    case v1::Perception::kTracking:
      return read(reader, in.tracking(), path / "tracking");
    case v1::Perception::kHearing:
      return read(in.hearing(), path / "hearing");
    case v1::Perception::kDamageTaken:
      return read(in.damage_taken(), path / "damage_taken");
    case v1::Perception::KIND_NOT_SET:
      break;
  }
  (path / "kind").refuse("needs one of surroundings, sight, tracking, hearing and damage_taken");
}

Perception read_perception(const Reader& reader, const v1::Perception& in, const Path& path) {
  Perception out(read_sense(reader, in, path), read_text(in.identifier(), path / "identifier"));
  if (out.key.size() > kMaxNameBytes) {
    (path / "identifier").refuse("makes a key of over " + std::to_string(kMaxNameBytes) + " bytes");
  }
  out.refresh_seconds =
      read_number(in.refresh_seconds(), range::kSeconds, path / "refresh_seconds");
  out.quiet = in.quiet();
  if (!in.notices().empty()) out.notices = {};
  for (int row = 0; row < in.notices_size(); ++row) {
    out.notices.add(read_attitude(in.notices().Get(row), (path / "notices")[row]));
  }
  return out;
}

}  // namespace

std::vector<std::shared_ptr<const Perception>> read_perceptions(
    const Reader& reader, const google::protobuf::RepeatedPtrField<v1::Perception>& in,
    const Path& path) {
  if (in.size() > static_cast<int>(kMaxEntries)) {
    path.refuse("has " + std::to_string(in.size()) + " rows, and a blackboard holds at most " +
                std::to_string(kMaxEntries) + " keys");
  }
  std::vector<std::shared_ptr<const Perception>> out;
  for (int row = 0; row < in.size(); ++row) {
    auto perception = std::make_shared<Perception>(read_perception(reader, in[row], path[row]));
    for (const auto& earlier : out) {
      if (earlier->key != perception->key) continue;
      (path[row] / "identifier").refuse("an earlier perception has the key " + quote(earlier->key));
    }
    out.push_back(std::move(perception));
  }
  return out;
}

Attitude read_attitude(int attitude, const Path& path) {
  switch (attitude) {
    case v1::ATTITUDE_ENEMY:
      return Attitude::kEnemy;
    case v1::ATTITUDE_ALLY:
      return Attitude::kAlly;
    case v1::ATTITUDE_NEUTRAL:
      return Attitude::kNeutral;
    default:
      path.refuse("must be ATTITUDE_ENEMY, ATTITUDE_ALLY or ATTITUDE_NEUTRAL, not " +
                  std::to_string(attitude));
  }
}

}  // namespace wary::wire
