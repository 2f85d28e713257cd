#pragma once

#include <memory>
#include <utility>

#include "service/observe/floor/floor.h"

namespace wary {

// A level made ready in this process for pictures and pretend games. Throws LevelError.
struct SurveyedLevel {
  explicit SurveyedLevel(LevelData data)
      : scene(std::make_shared<const Level>(std::move(data))), floor(scene) {}

  const Level& level() const { return scene.level(); }

  Scene scene;
  Floor floor;
};

}  // namespace wary
