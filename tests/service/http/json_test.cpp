// Protobuf's own JSON converter and text format are the references.
#include "service/http/json.h"

#include <bit>
#include <cmath>
#include <random>

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>

#include "service/base/refusal.h"
#include "service/host/calls.h"
#include "wary/v1/queries.pb.h"
#include "wary/v1/tick.pb.h"

namespace wary::test {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;
using pb::util::MessageDifferencer;
using testing::HasSubstr;
using testing::StartsWith;

void fill(pb::Message& message, std::mt19937_64& random);

template <class Real, class Bits>
Real any_real(Bits bits) {
  const auto real = std::bit_cast<Real>(bits);
  // Protobuf's converter refuses the very largest and smallest.
  return std::isnormal(real) && std::abs(real) < 1e37 && bits % 3 != 0 ? real : bits % 100 / 4.0;
}

void put(pb::Message& message, const Field* field, std::mt19937_64& random) {
  using R = pb::Reflection;
  const R& access = *message.GetReflection();
  const auto store = [&](auto add, auto set, auto value) {
    (access.*(field->is_repeated() ? add : set))(&message, field, value);
  };
  const std::uint64_t bits = random() >> (random() % 2 == 0 ? 0 : random() % 64);
  switch (field->cpp_type()) {
    case Field::CPPTYPE_FLOAT:
      return store(&R::AddFloat, &R::SetFloat, any_real<float, std::uint32_t>(bits));
    case Field::CPPTYPE_DOUBLE:
      return store(&R::AddDouble, &R::SetDouble, any_real<double>(bits));
    case Field::CPPTYPE_INT32:
      return store(&R::AddInt32, &R::SetInt32, bits);
    case Field::CPPTYPE_INT64:
      return store(&R::AddInt64, &R::SetInt64, bits);
    case Field::CPPTYPE_UINT32:
      return store(&R::AddUInt32, &R::SetUInt32, bits);
    case Field::CPPTYPE_UINT64:
      return store(&R::AddUInt64, &R::SetUInt64, bits);
    case Field::CPPTYPE_BOOL:
      return store(&R::AddBool, &R::SetBool, bits % 2 == 1);
    case Field::CPPTYPE_ENUM:
      return store(&R::AddEnumValue, &R::SetEnumValue, bits % 8);
    case Field::CPPTYPE_STRING: {
      constexpr std::array kPieces = {"a", "\"", "\\", "\n", "\x01", "é", "</", "😀", "\u2028", "€"};
      std::string text = std::to_string(random());  // Keys of a map differ.
      while (random() % 4 != 0) text += kPieces[random() % kPieces.size()];
      if (field->is_repeated()) return access.AddString(&message, field, text);
      return access.SetString(&message, field, text);
    }
    case Field::CPPTYPE_MESSAGE:
      return fill(field->is_repeated() ? *access.AddMessage(&message, field)
                                       : *access.MutableMessage(&message, field),
                  random);
  }
}

void fill(pb::Message& message, std::mt19937_64& random) {
  const pb::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const int count = type.map_key() != nullptr ? 1 : random() % 3;
    for (int row = 0; row < count; ++row) put(message, type.field(i), random);
  }
}

void read(const std::string& json, pb::Message& message) {
  ASSERT_TRUE(message.ParseFromString(http::json_to_binary(json, *message.GetDescriptor())));
}

// The tick in text format, or why it was refused.
std::string tick_from(const std::string& json) {
  try {
    v1::TickRequest tick;
    read(json, tick);
    return tick.ShortDebugString();
  } catch (const Refusal& refusal) {
    EXPECT_EQ(refusal.code(), StatusCode::kInvalidArgument);
    return std::string("refused: ") + refusal.what();
  }
}

TEST(Json, EveryRequestIsReadAsProtobufWroteIt) {
  std::mt19937_64 random(1);
  for (const Call& call : unary_calls()) {
    for (int round = 0; round < 24; ++round) {
      const auto sent = call.new_request();
      fill(*sent, random);
      pb::util::JsonPrintOptions style;
      style.add_whitespace = round % 2 == 1;
      style.preserve_proto_field_names = round % 3 == 1;
      style.always_print_enums_as_ints = round % 5 == 1;
      std::string json;
      ASSERT_TRUE(pb::util::MessageToJsonString(*sent, &json, style).ok());
      const auto got = call.new_request();
      read(json, *got);
      ASSERT_TRUE(MessageDifferencer::Equals(*sent, *got)) << json;
    }
  }
}

TEST(Json, ProtobufReadsBackEveryMessageThatIsWritten) {
  std::mt19937_64 random(2);
  for (const auto* file : {v1::TickResponse::descriptor()->file(), v1::Hits::descriptor()->file(),
                           v1::World::descriptor()->file(), v1::Level::descriptor()->file()}) {
    for (int i = 0; i < 8 * file->message_type_count(); ++i) {
      const pb::Message& kind =
          *pb::MessageFactory::generated_factory()->GetPrototype(file->message_type(i / 8));
      const std::unique_ptr<pb::Message> sent(kind.New());
      const std::unique_ptr<pb::Message> got(kind.New());
      fill(*sent, random);
      const std::string json = http::write_json(*sent);
      ASSERT_TRUE(pb::util::JsonStringToMessage(json, got.get()).ok()) << json;
      ASSERT_TRUE(MessageDifferencer::Equals(*sent, *got)) << json;
    }
  }
}

TEST(Json, RepliesAreInTheCanonicalForm) {
  v1::TickResponse reply;
  ASSERT_TRUE(pb::TextFormat::ParseFromString(
      "sequence: 7 moves {ids: 1 positions: [0.1, -inf, nan] states: MOVE_STATE_HIDDEN} "
      "blackboards {entries {key: 'b'} entries {key: 'a' value {refreshed_at: 0}}} more_rejected: "
      "2",
      &reply));
  EXPECT_EQ(http::write_json(reply),
            R"({"sequence":"7","moves":{"ids":["1"],"positions":[0.1,"-Infinity","NaN"],)"
            R"("states":["MOVE_STATE_HIDDEN"]},"blackboards":[{"entries":{"a":{"refreshedAt":0},)"
            R"("b":{}}}],"moreRejected":"2"})");
}

TEST(Json, AnEmptyTableIsAnEmptyListOrAnEmptyMessage) {
  for (const char* empty : {"", " \r\n", "{}", "[]", "\xEF\xBB\xBF{}\r\n", R"({"spawns": { }})"}) {
    EXPECT_EQ(tick_from(empty), "") << empty;
  }
  EXPECT_EQ(tick_from(R"({"poses":{"ids":{}},"orders":[{"flee":{"positions":{}}},{"stop":[]}]})"),
            "poses { } orders { flee { } } orders { stop { } }");
  EXPECT_EQ(tick_from(R"({"spawns":[{},[]],"poses":null})"), "spawns { } spawns { }");
}

TEST(Json, NumbersAreReadAsScriptsWriteThem) {
  EXPECT_EQ(tick_from(R"({"despawns":[1.0,1e+15,"2",-0.0,18446744073709551615,9007199254740993]})"),
            "despawns: 1 despawns: 1000000000000000 despawns: 2 despawns: 0 "
            "despawns: 18446744073709551615 despawns: 9007199254740993");
  EXPECT_EQ(tick_from(R"({"relations":[{"team":-3.0,"attitude":9.0}],"trace_budget":0.0})"),
            "relations { team: -3 attitude: 9 } trace_budget: 0");
  EXPECT_EQ(tick_from(R"({"poses":{"positions":[null,-nan,NaN,"NaN",-inf,1e99999,1e39,1e-60]}})"),
            "poses { positions: nan positions: nan positions: nan positions: nan positions: -inf "
            "positions: inf positions: inf positions: 0 }");
  EXPECT_EQ(tick_from(R"({"world":"\ud83d\ude00\/\u0041"})"), R"(world: "\360\237\230\200/A")");
}

TEST(Json, AnErrorGivesThePathAndTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"spawns":[{},{"postion":{}}]})",
       R"(spawns[1]: Spawn has no field "postion"; did you mean position?)"},
      {R"({"trace_bugdet":1})", R"(TickRequest has no field "trace_bugdet"; did you mean trace_b)"},
      {R"({"spawns":[{"position":{"X":1}}]})", "spawns[0].position: Vec3 has no field \"X\"; did"},
      {R"({"focus":[{"colour":1}]})", R"(focus[0]: Focus has no field "colour"; there are npc, )"},
      {R"({"relations":[{"attitude":"enemy"}]})",
       R"(relations[0].attitude: Attitude has no value "enemy"; did you mean ATTITUDE_ENEMY?)"},
      {R"({"despawns":[1,1.5]})", "despawns[1]: expected a whole number from 0 to"},
      {R"({"despawns":[-1]})", "despawns[0]: expected a whole number from 0 to"},
      {R"({"despawns":[null]})", "despawns[0]: expected a number"},
      {R"({"despawns":[18446744073709551616]})", "despawns[0]: expected a whole number"},
      {R"({"despawns":[7.6561198012345e+16]})", "despawns[0]: \"7.6561198012345e+16\" may have"},
      {R"({"traceBudget":4294967296})", "trace_budget: expected a whole number"},
      {R"({"traceBudget":1,"trace_budget":2})", "trace_budget: is given twice"},
      {R"({"orders":[{"stop":{},"chase":{}}]})", "orders[0].chase: cannot be given together with"},
      {R"({"spawns":{"id":1}})", "spawns: expected a list, not an object"},
      {R"({"spawns":[{"position":[1,2,3]}]})", "spawns[0].position: expected an object, not a"},
      {R"({"poses":{"positions":[[1,2,3]]}})", "poses.positions[0]: expected a number, not a list"},
      {R"({"world":7})", "world: expected a string, not \"7\""},
      {R"({"resync":1})", "resync: expected true or false"},
      {R"({"time":1,5})", "expected a field's name, not \"5\" (at byte 10)"},
      {R"({"time":1} {})", "expected the end of the body"},
      {R"({"time":1)", "expected a comma or }, but the body ends"},
      {"{\"world\":\"caf\xE9\"}", "world: a string is not in UTF-8"},
      {R"({"world":"\ud83d"})", "world: a string holds half a surrogate pair"},
      {"\xFF\xFE{", "the body is not JSON in UTF-8"},
  };
  for (const auto& [json, reason] : cases) {
    EXPECT_THAT(tick_from(json), StartsWith(std::string("refused: ") + reason));
  }
  EXPECT_THAT(tick_from(R"({"spawns":)" + std::string(1 << 20, '[')), HasSubstr("spawns[0]: "));
}

// tick_from fails the test if what is accepted cannot be parsed.
TEST(Json, DamagedTextIsRefusedOrReadAndNothingElse) {
  std::mt19937_64 random(3);
  int refused = 0;
  constexpr int kRounds = 3000;
  for (int round = 0; round < kRounds; ++round) {
    v1::TickRequest tick;
    fill(tick, random);
    std::string json = http::write_json(tick);
    const std::size_t at = random() % json.size();
    if (round % 3 == 0) json.resize(at);
    if (round % 3 == 1) json[at] = static_cast<char>(random());
    if (round % 3 == 2) json.erase(at, random() % 9);
    refused += tick_from(json).starts_with("refused: ") ? 1 : 0;
  }
  EXPECT_GT(refused, kRounds / 2);
  EXPECT_LT(refused, kRounds);
}

}  // namespace
}  // namespace wary::test
