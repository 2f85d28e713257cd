#include "tests/jobs/ground/course.h"

#include <sstream>

#include "tests/support/dice.h"

namespace wary::test {
namespace {

// Lays the course along x, between two walls or over a void.
class Builder {
 public:
  Builder(Dice& dice, const Body& body)
      : dice_(dice), body_(body), radius_(body.radius), half_(dice.between(2, 6) * radius_) {
    way.emplace_back(3 * radius_, 0, 0);
    landing(6);
    for (int i = 1 + static_cast<int>(dice.below(3)); i > 0; --i) {
      constexpr std::array kObstacles{&Builder::stairs, &Builder::ledge, &Builder::ramp,
                                      &Builder::door,   &Builder::posts, &Builder::beam,
                                      &Builder::lintel};
      (this->*kObstacles[dice.below(kObstacles.size())])();
      landing(dice.between(4, 8));
    }
    way.emplace_back(x_, y_, 0);
    landing(3);
    if (dice.one_in(3)) return;
    for (const float z : {-half_, half_})
      level.wall({0, z}, {x_, z}, 200 * radius_, -100 * radius_);
  }

  LevelBuilder level;
  std::vector<Vec3> way;
  std::ostringstream words;

 private:
  float sign() { return dice_.one_in(2) ? 1 : -1; }
  // Often exactly at the limit, and sometimes past it.
  float near(float limit) { return dice_.one_in(3) ? limit : limit * dice_.between(0.5F, 1.15F); }

  void floor(float length) {
    level.floor({x_, -half_}, {x_ + length, half_}, y_);
    x_ += length;
  }
  void landing(float radii) { floor(radii * radius_); }
  void riser(float rise) {
    level.wall({x_, -half_}, {x_, half_}, std::abs(rise), std::min(y_, y_ + rise));
    y_ += rise;
  }
  void pass(float z, float length) {
    way.insert(way.end(), {{x_ - 1.6F * radius_, y_, z}, {x_ + length + 1.6F * radius_, y_, z}});
  }

  void stairs() {
    const float rise = body_.step_height * dice_.between(0.3F, 1) * sign();
    const float tread = std::abs(rise) * (dice_.one_in(3) ? 1 : dice_.between(0.8F, 2));
    words << " stairs " << rise << '/' << tread;
    for (int i = 0; i < 5; ++i) {
      riser(rise);
      floor(tread);
    }
  }

  void ledge() {
    const float rise = dice_.one_in(2) ? near(body_.step_height) : -near(body_.drop_height);
    words << " ledge " << rise;
    riser(rise);
  }

  void ramp() {
    const float length = dice_.between(3, 10) * radius_;
    const float degrees = near(body_.max_slope - 0.1F) * sign();
    const float top = y_ + length * std::tan(radians(degrees));
    words << " ramp " << degrees;
    level.quad({x_, y_, -half_}, {x_ + length, top, -half_}, {x_ + length, top, half_},
               {x_, y_, half_});
    x_ += length;
    y_ = top;
  }

  void door() {
    const float half = radius_ * (dice_.one_in(2) ? 1.255F : dice_.between(0.9F, 1.5F));
    const float middle = (half_ - half) * dice_.between(-1, 1);
    const float thickness = dice_.between(0.01F, 3) * radius_;
    const float top = y_ + 2 * body_.height;
    words << " door " << half / radius_;
    level.box({x_, y_, -half_}, {x_ + thickness, top, middle - half});
    level.box({x_, y_, middle + half}, {x_ + thickness, top, half_});
    pass(middle, thickness);
    floor(thickness);
  }

  void posts() {
    const float gap = radius_ * (dice_.one_in(2) ? 2.51F : dice_.between(1.8F, 3));
    const float size = radius_ * dice_.between(0.02F, 0.8F);
    const float middle = (half_ - gap / 2) * dice_.between(-1, 1);
    words << " posts " << gap / radius_;
    for (int i = -8; i < 8; ++i) {
      const float z = middle + gap / 2 + (gap + size) * i;
      level.box({x_, y_, z}, {x_ + size, y_ + 2 * body_.height, z + size});
    }
    pass(middle, size);
    floor(size);
  }

  void beam() {
    const float half = radius_ * dice_.between(0.255F, 0.7F);
    const float length = radius_ * dice_.between(3, 10);
    words << " beam " << half / radius_;
    level.floor({x_, -half}, {x_ + length, half}, y_);
    pass(0, length);
    x_ += length;
  }

  void lintel() {
    const float room = body_.height * (dice_.one_in(2) ? 1 : dice_.between(0.9F, 1.1F));
    const float length = radius_ * dice_.between(0.1F, 4);
    words << " lintel " << room / body_.height;
    level.box({x_, y_ + room, -half_}, {x_ + length, y_ + 3 * body_.height, half_});
    floor(length);
  }

  Dice& dice_;
  const Body& body_;
  const float radius_;
  const float half_;
  float x_ = 0;
  float y_ = 0;
};

Body any_body(Dice& dice) {
  Body body;
  if (!dice.one_in(3)) {
    body.radius = 0.15F * std::pow(10.0F, dice.between(0, 1));
    body.height = std::ceil(body.radius * dice.between(3, 6) * 20) / 20;
    body.eye_height = 0.9F * body.height;
    body.step_height = body.height * dice.between(0.08F, 0.3F);
    body.drop_height = body.step_height * (dice.one_in(6) ? 0.6F : dice.between(1, 4));
    body.max_slope = dice.between(20, 55);
  }
  body.speed = body.radius * std::array{1.0F, 8.0F, 8.0F, 30.0F, 130.0F}[dice.below(5)];
  return body;
}

}  // namespace

Course::Course(unsigned seed) {
  Dice dice(seed);
  body = any_body(dice);
  Builder builder(dice, body);
  const float angle = dice.one_in(4) ? kPi / 4 * dice.below(8) : dice.between(0, 2 * kPi);
  const Vec3 offset = dice.in({Vec3(-100), Vec3(100)}) * Vec3(1, 0.2F, 1);
  level = builder.level;
  way = builder.way;
  for (std::vector<Vec3>* points : {&level.meshes[0].vertices, &way}) {
    for (Vec3& point : *points) point = turned_left(point, angle) + offset;
  }
  std::ostringstream words;
  words << "seed " << seed << ": radius " << body.radius << ", height " << body.height << ", step "
        << body.step_height << ", drop " << body.drop_height << ", slope " << body.max_slope
        << ", speed " << body.speed << ";" << builder.words.str();
  in_words = words.str();
}

}  // namespace wary::test
