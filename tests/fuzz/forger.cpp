#include "tests/fuzz/forger.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>

#include "service/wire/level_chunks.h"

namespace wary::test {
namespace {

using google::protobuf::Message;
using Floats = std::numeric_limits<float>;

struct Plausible {
  float low;
  float high;
  bool is_length = false;  // In metres.
};

// By "Message.field", or else by "field". What is not here gets 0 to 1.
const std::map<std::string, Plausible> kNumbers = {{"Body.radius", {0.25, 0.6, true}},
                                                   {"SweepRequest.radius", {0.05, 0.6, true}},
                                                   {"radius", {1, 12, true}},
                                                   {"height", {1.3, 2.5, true}},
                                                   {"eye_height", {0.5, 1.3, true}},
                                                   {"speed", {0, 12, true}},
                                                   {"acceleration", {2, 60, true}},
                                                   {"mass", {5, 500}},
                                                   {"cost", {0.1, 12}},
                                                   {"max_slope", {10, 70}},
                                                   {"step_height", {0, 0.8, true}},
                                                   {"drop_height", {0, 3, true}},
                                                   {"jump_height", {0, 2, true}},
                                                   {"jump_distance", {0, 4, true}},
                                                   {"range", {4, 30, true}},
                                                   {"lose_range", {30, 40, true}},
                                                   {"field_of_view", {20, 360}},
                                                   {"refresh_seconds", {0, 0.3}},
                                                   {"step_seconds", {0.01, 0.2}},
                                                   {"angle_limit", {0, 90}},
                                                   {"pitch_limit", {0, 80}},
                                                   {"arrive_distance", {0.1, 1.5, true}},
                                                   {"distance", {0.5, 8, true}},
                                                   {"threshold", {0, 0.3, true}},
                                                   {"min_distance", {0, 0.3, true}},
                                                   {"run_radius", {1, 10, true}},
                                                   {"hide_plane_distance", {0, 4, true}},
                                                   {"escape_range", {3, 25, true}},
                                                   {"max_distance", {0, 20, true}},
                                                   {"sensitivity", {0, 3}},
                                                   {"exposed_cost", {1, 30}},
                                                   {"exposed_range", {3, 40, true}},
                                                   {"min", {-1, 0.5}},
                                                   {"max", {0.5, 12}},
                                                   {"weight", {-2, 2}},
                                                   {"visibility", {0, 2}},
                                                   {"units_per_meter", {0.5, 100}}};

// Zero, the ends of floats, and the ends of the API's ranges.
const std::vector<float> kEdges = {0,
                                   -0.0F,
                                   1e-45F,
                                   1e-30F,
                                   1e-6F,
                                   0.01F,
                                   0.02F,
                                   1 / 240.0F,
                                   1,
                                   -1,
                                   10,
                                   40,
                                   89,
                                   90,
                                   100,
                                   180,
                                   200,
                                   360,
                                   1000,
                                   86'400,
                                   1e5F,
                                   -1e5F,
                                   99'999.9F,
                                   1e12F,
                                   2e18F,
                                   3e38F,
                                   -3e38F,
                                   Floats::infinity(),
                                   Floats::quiet_NaN()};
const std::vector<std::uint64_t> kWholeEdges = {
    0, 1, 5, 6, 32, 255, 256, 257, 1024, 65'536, 100'000, 1U << 31, ~0U, 1ULL << 32, ~0ULL};

const std::vector<std::string> kProfiles = {"a", "b", "c"};
const std::vector<std::string> kKeys = {"sight", "sight_x", "surroundings", "hearing", "scent"};
const std::map<std::string, std::vector<std::string>> kTexts = {
    {"world", {kFuzzWorld}},
    {"CreateWorldRequest.name", {kFuzzWorld}},
    {"level", {kFuzzLevel}},
    {"LevelChunk.name", {kFuzzLevel}},
    {"epoch", {""}},
    {"profile", {"a", "a", "b", "b", "c", ""}},
    {"Profile.name", kProfiles},
    {"Part.name", {"door0", "door1", "door2", "crate"}},
    {"mesh", {"door", "door", "", "shed"}},
    {"Mesh.name", {"shed", "shed", "shed", "door"}},
    {"drop_prefabs", {"shed"}},
    {"Link.name", {"ladder", "ladder", "lift"}},
    {"Volume.name", {"pond", "pond", "fire", "marsh"}},
    {"area", {"", "road", "fire", "fire"}},
    {"AreaCost.name", {"road", "mud", "fire"}},
    {"identifier", {"", "", "x", "y"}},
    {"key", kKeys},
    {"drop_perceptions", kKeys}};

// These spoil a row or end something, so they are seldom set.
const std::set<std::string> kSeldom = {
    "remove",   "leave_squad", "allow_reverse", "intangible", "quiet",
    "resync",   "eight_way",   "trace_budget",  "squad",      "drop_perceptions",
    "despawns", "profiles",    "teleported",    "navmesh",    "stop",
    "leash",    "find_path",   "flies",         "prefabs",    "drop_prefabs",
    "swims",    "forbidden",   "count",         "ignore",     "hide_from",
    "sneak"};

template <class Table>
const auto* look_up(const Table& table, const google::protobuf::FieldDescriptor* field) {
  auto found = table.find(field->containing_type()->name() + "." + field->name());
  if (found == table.end()) found = table.find(field->name());
  return found == table.end() ? nullptr : &found->second;
}

template <class List>
auto pick(Dice& dice, const List& list) {
  return list[dice.below(list.size())];
}

}  // namespace

Forger::Forger(unsigned seed) : dice_(seed) {
  frame_ = {dice_.one_in(2) ? UpAxis::kY : UpAxis::kZ, dice_.one_in(2),
            pick(dice_, std::array{1.0F, 1.0F, 1.0F, 32.0F, 100.0F, 0.001F, 10'000.0F})};
  population_ = pick(dice_, std::array{3, 8, 8, 24, 24, 120});
  half_size_ = pick(dice_, std::array{1.5F, 6.0F, 10.0F});
}

void Forger::fill(Message& message) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  const int rows = static_cast<int>(dice_.below(6));  // Of all its parallel arrays.
  for (int index = 0; index < type.real_oneof_decl_count(); ++index) {
    const auto& kinds = *type.oneof_decl(index);
    // The first kinds are the richest.
    const std::size_t count = dice_.one_in(3) ? 2 : kinds.field_count();
    if (!wild()) add_value(message, kinds.field(static_cast<int>(dice_.below(count))));
  }
  for (int index = 0; index < type.field_count(); ++index) {
    const Field* field = type.field(index);
    if (field->real_containing_oneof() != nullptr) continue;
    const bool is_seldom =
        kSeldom.contains(field->name()) || field->full_name() == "wary.v1.PositionTest.height";
    if (is_seldom && !dice_.one_in(4)) continue;
    if (field->is_repeated()) {
      fill_list(message, field, rows);
    } else if (field->message_type() == v1::Vec3::descriptor()) {
      if (!dice_.one_in(8)) add_value(message, field);
    } else if (!field->has_presence() || dice_.one_in(2)) {
      add_value(message, field);
    }
  }
}

void Forger::fill_list(Message& message, const Field* field, int rows) {
  if (field->cpp_type() != Field::CPPTYPE_FLOAT) {
    if (field->name() != "ids") rows = static_cast<int>(dice_.below(wild() ? 70 : 4));
    for (int row = 0; row < rows; ++row) add_value(message, field);
    return;
  }
  std::vector<float> numbers;
  if (field->name() != "transform") {
    for (int row = 0; row < rows; ++row) {
      const Vec3 v = vector_for(field->name());
      numbers.insert(numbers.end(), {v.x, v.y, v.z});
    }
  } else if (!dice_.one_in(3)) {
    numbers = field->containing_type() == v1::Volume::descriptor() ? cube() : transform();
  }
  if (wild()) numbers.resize(dice_.below(numbers.size() + 4));
  for (const float number : numbers) message.GetReflection()->AddFloat(&message, field, number);
}

void Forger::add_value(Message& message, const Field* field) {
  using R = google::protobuf::Reflection;
  const R& reflection = *message.GetReflection();
  const auto put = [&](auto set, auto add, auto value) {
    (reflection.*(field->is_repeated() ? add : set))(&message, field, std::move(value));
  };
  switch (field->cpp_type()) {
    case Field::CPPTYPE_FLOAT:
      return put(&R::SetFloat, &R::AddFloat, number_for(field));
    case Field::CPPTYPE_DOUBLE:
      return put(&R::SetDouble, &R::AddDouble, number_for(field));
    case Field::CPPTYPE_INT32:
      return put(&R::SetInt32, &R::AddInt32, whole_for(field->name()));
    case Field::CPPTYPE_INT64:
      return put(&R::SetInt64, &R::AddInt64, whole_for(field->name()));
    case Field::CPPTYPE_UINT32:
      return put(&R::SetUInt32, &R::AddUInt32,
                 wild() ? pick(dice_, kWholeEdges)
                        : (1 + dice_.below(5)) * (field->name() == "candidates" ? 8 : 1));
    case Field::CPPTYPE_UINT64:
      return put(&R::SetUInt64, &R::AddUInt64, whole_for(field->name()));
    case Field::CPPTYPE_BOOL:
      return put(&R::SetBool, &R::AddBool, dice_.one_in(2));
    case Field::CPPTYPE_STRING:
      return put(&R::SetString, &R::AddString, text_for(field));
    case Field::CPPTYPE_ENUM:
      return put(&R::SetEnumValue, &R::AddEnumValue,
                 wild() ? pick(dice_, std::array{0, -1, 99})
                        : 1 + static_cast<int>(dice_.below(field->enum_type()->value_count() - 1)));
    case Field::CPPTYPE_MESSAGE:
      Message& nested = field->is_repeated() ? *reflection.AddMessage(&message, field)
                                             : *reflection.MutableMessage(&message, field);
      if (field->name() == "prefabs" && !wild()) return make_prefab(static_cast<v1::Mesh&>(nested));
      if (field->message_type() != v1::Vec3::descriptor()) return fill(nested);
      wire::write_vec(vector_for(field->name()), static_cast<v1::Vec3&>(nested));
  }
}

Vec3 Forger::vector_for(const std::string& name) {
  Vec3 v = dice_.in({{-half_size_, 0, -half_size_}, {half_size_, 3, half_size_}});
  if (!dice_.one_in(5)) v.y = 0;
  if (dice_.one_in(5)) v = glm::round(v / 2.0F) * 2.0F;  // On edges, on corners, and in piles.
  if (name.starts_with("facing") || name == "headings") v = dice_.direction();
  v = frame_.point_out(v);
  return {or_edge(v.x), or_edge(v.y), or_edge(v.z)};
}

std::vector<float> Forger::transform() {
  const Vec3 x = dice_.one_in(2) ? Vec3(1, 0, 0) : dice_.heading();
  Transform placed;
  placed.linear[0] = x * (dice_.one_in(6) ? dice_.between(-3, 3) : 1);
  placed.linear[2] = glm::cross(x, kUp);
  placed.offset = vector_for("");
  v1::Part part;
  wire::write_transform(placed, part);
  std::vector<float> numbers(part.transform().begin(), part.transform().end());
  for (float& number : numbers) number = or_edge(number);
  return numbers;
}

// Often deep enough to swim in, and sometimes leaning.
std::vector<float> Forger::cube() {
  const Vec3 size = dice_.in({Vec3(0.2F), {2 * half_size_, 5, 2 * half_size_}});
  const Vec3 x = dice_.one_in(2) ? Vec3(1, 0, 0) : dice_.heading();
  const Vec3 y = dice_.one_in(6) ? kUp + dice_.direction() * 0.9F : kUp;
  const Transform box{{frame_.point_out(x * size.x), frame_.point_out(y * size.y),
                       frame_.point_out(glm::cross(x, kUp) * size.z)},
                      vector_for("") - frame_.point_out(kUp * dice_.between(0, 1))};
  v1::Volume volume;
  wire::write_transform(box, volume);
  std::vector<float> numbers(volume.transform().begin(), volume.transform().end());
  for (float& number : numbers) number = or_edge(number);
  return numbers;
}

float Forger::number_for(const Field* field) {
  const Plausible* known = look_up(kNumbers, field);
  const Plausible range = known != nullptr ? *known : Plausible{0, 1};
  const float number = dice_.one_in(6) ? range.low : dice_.between(range.low, range.high);
  return or_edge(range.is_length ? frame_.length_out(number) : number);
}

float Forger::or_edge(float plausible) {
  if (!wild()) return plausible;
  const float edge = pick(dice_, kEdges);
  return dice_.one_in(2) ? edge : frame_.length_out(edge);
}

std::uint64_t Forger::whole_for(const std::string& name) {
  if (wild()) return pick(dice_, kWholeEdges);
  return dice_.below(name == "team" || name == "toward" ? 3 : name == "squad" ? 2 : population_);
}

std::string Forger::text_for(const Field* field) {
  if (wild()) {
    return pick(dice_, std::vector<std::string>{"", "nobody", std::string("a\0\n\"%s", 6), "é🦌",
                                                std::string(256, 'x'), std::string(257, 'x')});
  }
  const std::vector<std::string>* known = look_up(kTexts, field);
  return pick(dice_, known != nullptr ? *known : kProfiles);
}

std::vector<v1::LevelChunk> Forger::level() {
  std::vector<v1::LevelChunk> chunks(1);
  chunks[0].set_name(kFuzzLevel);
  wire::write_frame(frame_, *chunks[0].mutable_frame());
  const auto add_mesh = [&](const std::string& name) -> v1::Mesh& {
    if (dice_.one_in(4)) chunks.emplace_back();
    v1::Mesh& mesh = *chunks.back().add_meshes();
    mesh.set_name(name);
    mesh.set_see_through(name == "glass");
    mesh.set_walk_through(name == "smoke");
    mesh.set_sky(name == "sky");
    mesh.set_prefab(name == "door");
    if (name == "road" || name == "mud") mesh.set_area(name);
    return mesh;
  };
  const float reach = half_size_ + 1;
  add_box({-reach, -1, -reach}, {reach, 0, reach}, 0, add_mesh("floor"));
  add_box({-1, 0, -0.1F}, {1, dice_.between(0.2F, 3), 0.1F}, 0, add_mesh("door"));
  for (std::size_t boxes = dice_.below(12); boxes > 0; --boxes) {
    const Vec3 low = frame_.point_in(vector_for(""));
    const Vec3 size = glm::round(dice_.in({Vec3(0), Vec3(8)})) / 2.0F;  // Some are flat.
    const char* name =
        pick(dice_, std::array{"wall", "wall", "wall", "glass", "smoke", "sky", "road", "mud"});
    add_box(low, low + size, dice_.one_in(3) ? -size.y : 0, add_mesh(name));
  }
  if (dice_.one_in(3)) make_terrain(*chunks[dice_.below(chunks.size())].add_terrains());
  for (std::size_t doors = dice_.below(4); doors > 0; --doors) {
    v1::Part& part = *chunks[dice_.below(chunks.size())].add_parts();
    part.set_name("door" + std::to_string(doors - 1));
    part.set_mesh("door");
    for (const float number : transform()) part.add_transform(number);
  }
  for (const char* name : {"pond", "fire", "marsh"}) {
    if (!dice_.one_in(3)) continue;
    v1::Volume& volume = *chunks[dice_.below(chunks.size())].add_volumes();
    volume.set_name(name);
    volume.set_water(volume.name() != "fire");
    if (volume.name() != "pond") volume.set_area(volume.water() ? "mud" : "fire");
    for (const float number : cube()) volume.add_transform(number);
  }
  if (wild() || wild() || wild()) fill(chunks[dice_.below(chunks.size())]);
  return chunks;
}

void Forger::make_prefab(v1::Mesh& mesh) {
  mesh.set_name(text_for(v1::Mesh::descriptor()->FindFieldByName("name")));
  mesh.set_see_through(dice_.one_in(4));
  if (dice_.one_in(6)) mesh.set_area("road");
  add_box(Vec3(0), dice_.in({Vec3(0), Vec3(3)}), 0, mesh);
}

// Bumps that rise through the floor.
void Forger::make_terrain(v1::Terrain& terrain) {
  terrain.set_name("bumps");
  wire::write_vec(vector_for(""), *terrain.mutable_origin());
  terrain.set_spacing(or_edge(frame_.length_out(dice_.between(0.3F, 2))));
  terrain.set_columns(2 + dice_.below(12));
  terrain.set_other_diagonal(dice_.one_in(2));
  for (std::size_t left = terrain.columns() * (2 + dice_.below(12)); left > 0; --left) {
    terrain.add_heights(dice_.one_in(20) ? std::nanf("")
                                         : or_edge(frame_.length_out(dice_.between(-0.3F, 0.6F))));
  }
}

// Its top slopes by `rise` along x.
void Forger::add_box(Vec3 low, Vec3 high, float rise, v1::Mesh& mesh) {
  for (int corner = 0; corner < 8; ++corner) {
    const bool far = (corner & 1) != 0;
    const Vec3 v = frame_.point_out({far ? high.x : low.x,
                                     (corner & 2) != 0 ? high.y + (far ? rise : 0) : low.y,
                                     (corner & 4) != 0 ? high.z : low.z});
    for (const float number : {v.x, v.y, v.z}) mesh.add_vertices(or_edge(number));
  }
  for (const std::array<int, 4> face : {std::array{0, 1, 3, 2},
                                        {4, 6, 7, 5},
                                        {0, 4, 5, 1},
                                        {2, 3, 7, 6},
                                        {0, 2, 6, 4},
                                        {1, 5, 7, 3}}) {
    for (const int corner : {0, 1, 2, 0, 2, 3}) {
      mesh.add_indices(wild() ? dice_.below(9) : face[corner]);
    }
  }
}

}  // namespace wary::test
