// Makes well-formed requests by reflection, so that a new field is covered the day it is added.
// Most values are plausible, chosen by the field's name, so that a run gets deep; some are at an
// edge.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry/frame.h"
#include "tests/support/dice.h"
#include "wary/v1/level.pb.h"

namespace wary::test {

inline constexpr const char* kFuzzWorld = "world";
inline constexpr const char* kFuzzLevel = "level";

class Forger {
 public:
  // The seed also picks the game's frame, the size of the crowd and of its yard.
  explicit Forger(unsigned seed);

  Dice& dice() { return dice_; }
  const Frame& frame() const { return frame_; }
  std::uint64_t population() const { return population_; }  // Plausible ids are below this.

  // One value in `count` is at an edge from now on; 0: none.
  void be_wild_once_in(std::size_t count) { wild_once_in_ = count; }
  bool wild() { return wild_once_in_ != 0 && dice_.one_in(wild_once_in_); }

  void fill(google::protobuf::Message& message);

  // A floor with boxes, ramps, doors and perhaps a terrain and volumes.
  std::vector<v1::LevelChunk> level();

 private:
  using Field = google::protobuf::FieldDescriptor;

  void fill_list(google::protobuf::Message& message, const Field* field, int rows);
  void add_value(google::protobuf::Message& message, const Field* field);
  void make_prefab(v1::Mesh& mesh);
  void make_terrain(v1::Terrain& terrain);
  void add_box(Vec3 low, Vec3 high, float rise, v1::Mesh& mesh);

  Vec3 vector_for(const std::string& name);
  std::vector<float> transform();
  std::vector<float> cube();
  float number_for(const Field* field);
  float or_edge(float plausible);
  std::uint64_t whole_for(const std::string& name);
  std::string text_for(const Field* field);

  Dice dice_;
  Frame frame_;
  std::uint64_t population_;
  float half_size_;  // Metres.
  std::size_t wild_once_in_ = 0;
};

}  // namespace wary::test
