#include "geometry/import/heightmap.h"

#include <algorithm>
#include <bit>
#include <memory>

#include <stb/stb_image.h>

#include "geometry/import/input.h"
#include "geometry/import/text.h"

namespace wary::importer {
namespace {

constexpr std::size_t kMostSamples = std::size_t{1} << 28;
constexpr float kWhite = 65'535;
constexpr float kHole = std::numeric_limits<float>::quiet_NaN();
constexpr std::size_t kMaxNameBytes = 200;
constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1a\n";

// What the file holds: from 0 to kWhite, or kHole.
struct Samples {
  std::size_t columns = 0;
  std::vector<float> values;
};

void expect_few_enough(std::size_t samples) {
  if (samples > kMostSamples) fail("has {} samples, over the limit of {}", samples, kMostSamples);
}

// ---- PNG

Samples read_png(std::string_view file, const HeightmapOptions& options,
                 std::vector<std::string>& warnings) {
  if (!file.starts_with(kPngSignature)) fail("is named .png, but holds no PNG image");
  if (options.big_endian) fail("is a PNG, so --terrain-byte-order does not apply");
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
  const int size = static_cast<int>(std::min<std::size_t>(file.size(), INT32_MAX));
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(bytes, size, &width, &height, &channels) != 0) {
    expect_few_enough(static_cast<std::size_t>(width) * height);
  }
  const std::unique_ptr<stbi_us, void (*)(void*)> pixels(
      stbi_load_16_from_memory(bytes, size, &width, &height, &channels, STBI_rgb_alpha),
      stbi_image_free);
  if (!pixels) fail("is a PNG that cannot be read: {}", stbi_failure_reason());
  if (options.columns.value_or(width) != static_cast<std::uint32_t>(width)) {
    fail("is {} pixels wide, but --terrain-columns is {}", width, *options.columns);
  }
  if (stbi_is_16_bit_from_memory(bytes, size) == 0) {
    warnings.emplace_back(
        "the heightmap has only 256 levels, so slopes are stairs: export 16 bits");
  }

  Samples samples{static_cast<std::size_t>(width)};
  samples.values.resize(samples.columns * height);
  for (std::size_t i = 0; i < samples.values.size(); ++i) {
    const stbi_us* pixel = pixels.get() + STBI_rgb_alpha * i;
    const bool clear = pixel[3] == 0;
    if (!clear && (pixel[0] != pixel[1] || pixel[0] != pixel[2])) {
      fail("is a PNG image in colour, at pixel ({}, {}), and a heightmap is grey", i % width,
           i / width);
    }
    samples.values[i] = clear ? kHole : static_cast<float>(pixel[0]);
  }
  return samples;
}

// ---- RAW says neither its width nor its byte order. Ground is smooth, though, so a wrong guess
// shows. Where another reading is far smoother than the usual one, the user must choose.

class Raw {
 public:
  Raw(std::string_view bytes, bool big_endian) : bytes_(bytes), high_(big_endian ? 0 : 1) {}

  std::size_t size() const { return bytes_.size() / 2; }
  int operator[](std::size_t i) const { return byte(2 * i + high_) << 8 | byte(2 * i + 1 - high_); }

  // How much the ground bends, on average, between samples that are `apart` in the file.
  double roughness(std::size_t apart) const {
    constexpr std::size_t kLookedAt = 20'011;
    double sum = 0;
    double count = 0;
    for (std::size_t i = apart; i + apart < size(); i += size() / kLookedAt | 1, ++count) {
      sum += std::abs((*this)[i - apart] - 2 * (*this)[i] + (*this)[i + apart]);
    }
    return count > 0 ? sum / count : kInfinity;
  }

  // How far the ground rises or falls just before a column, summed over rows of that `width`.
  double step_before(std::size_t column, std::size_t width) const {
    double sum = 0;
    for (std::size_t i = column; i < size(); i += width)
      sum += std::abs((*this)[i] - (*this)[i - 1]);
    return sum;
  }

 private:
  int byte(std::size_t i) const { return static_cast<unsigned char>(bytes_[i]); }

  std::string_view bytes_;
  std::size_t high_;  // Which byte of a sample that is.
};

// The width that the samples seem to have, which is `side` unless another is far likelier.
std::size_t likeliest_width(const Raw& raw, std::size_t side) {
  constexpr std::size_t kMostStretch = 4;  // Of a side, so sixteen to one.
  std::size_t likeliest = side;
  double smoothest = 0.45 * raw.roughness(side);
  for (std::size_t other = side / kMostStretch; other <= side * kMostStretch; ++other) {
    if (raw.size() % other != 0 || raw.roughness(other) >= smoothest) continue;
    smoothest = raw.roughness(other);
    likeliest = other;
  }
  if (likeliest != side) return likeliest;

  // Narrow rows that lie side by side are smooth too, but a cliff runs down between them.
  for (std::size_t rows = kMostStretch; rows > 1; --rows) {
    const std::size_t width = side / rows;
    if (side % rows != 0) continue;
    const double beside = raw.step_before(width - 1, side) + raw.step_before(width + 1, side);
    if (beside > 0 && raw.step_before(width, side) > 5 * beside) return width;
  }
  return side;
}

std::size_t side_of_square(const Raw& raw) {
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(raw.size())));
  if (side * side != raw.size()) {
    fail("its size is ambiguous: {} samples of 16 bits make no square, so give --terrain-columns",
         raw.size());
  }
  if (std::has_single_bit(side - 1) || side < 16) return side;  // 2ⁿ + 1 is no accident.
  const std::size_t width = likeliest_width(raw, side);
  if (width == side) return side;
  fail(
      "its size is ambiguous: it fits {0} by {0}, but looks like {1} by {2}, so give "
      "--terrain-columns",
      side, width, raw.size() / width);
}

Samples read_raw(std::string_view file, const HeightmapOptions& options) {
  if (file.starts_with(kPngSignature)) fail("holds a PNG image; correct its extension");
  if (file.size() % 2 != 0) {
    fail("has an odd number of bytes, {}, so it is cut short or its samples are not 16 bits",
         file.size());
  }
  const Raw raw(file, options.big_endian.value_or(false));
  expect_few_enough(raw.size());
  if (!options.big_endian && raw.size() >= 256 &&
      8 * Raw(file, true).roughness(1) < raw.roughness(1)) {
    fail(
        "its byte order is ambiguous: it looks big-endian (Unity's \"Mac\"), so give "
        "--terrain-byte-order big or little");
  }
  Samples samples{options.columns ? *options.columns : side_of_square(raw)};
  if (samples.columns == 0 || raw.size() % samples.columns != 0) {
    fail("its {} samples of 16 bits do not make whole rows of {} (--terrain-columns)", raw.size(),
         samples.columns);
  }
  samples.values.resize(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) samples.values[i] = static_cast<float>(raw[i]);
  return samples;
}

// ---- Both

void flip_rows(Terrain& terrain) {
  const auto row = [&](std::size_t number) {
    return terrain.heights.data() + number * terrain.columns;
  };
  for (std::size_t low = 0, high = terrain.rows() - 1; low < high; ++low, --high) {
    std::swap_ranges(row(low), row(low + 1), row(high));
  }
}

Terrain lay_out(Samples samples, const HeightmapOptions& options, const Frame& frame) {
  Terrain terrain{.origin = options.origin,
                  .columns = static_cast<std::uint32_t>(samples.columns),
                  .heights = std::move(samples.values),
                  .other_diagonal = options.other_diagonal};
  if (terrain.columns < 2 || terrain.rows() < 2) {
    fail("is {} by {} samples, and a terrain is at least 2 by 2", terrain.columns, terrain.rows());
  }
  if (!options.height || options.size.has_value() == options.spacing.has_value()) {
    fail(
        "is a heightmap of {} by {} samples, which does not say how large it is: give "
        "--terrain-height, and either --terrain-size or --terrain-spacing",
        terrain.columns, terrain.rows());
  }
  terrain.spacing =
      options.size ? *options.size / static_cast<float>(terrain.columns - 1) : *options.spacing;
  if (!(terrain.spacing >= frame.length_out(kFinestTerrainSpacing))) {
    fail(
        "its samples would be {:.3g} m apart, and the least is {} m: sizes are in the game's units",
        frame.length_in(terrain.spacing), kFinestTerrainSpacing);
  }
  const float hole = options.hole ? static_cast<float>(*options.hole) : kHole;
  for (float& value : terrain.heights) {
    value = value == hole ? kHole : static_cast<float>(double{value} * *options.height / kWhite);
  }
  if (options.flip_rows) flip_rows(terrain);
  return terrain;
}

}  // namespace

ImportedLevel read_heightmap(const std::filesystem::path& file, const ImportOptions& options) {
  const std::string bytes = read_file(file);
  if (bytes.empty()) fail("is empty");
  if (bytes.starts_with("version https://git-lfs")) fail("is a Git LFS pointer; run git lfs pull");
  ImportedLevel imported{{.frame = options.frame.applied_to(kGodotFrame)}};
  Samples samples = same_ignoring_case(file.extension().string(), ".png")
                        ? read_png(bytes, options.heightmap, imported.warnings)
                        : read_raw(bytes, options.heightmap);
  Terrain& terrain = imported.level.terrains.emplace_back(
      lay_out(std::move(samples), options.heightmap, imported.level.frame));
  terrain.name = printable(file.stem().string(), kMaxNameBytes);
  return imported;
}

}  // namespace wary::importer

bool wary::is_heightmap(const std::filesystem::path& file) {
  const std::string extension = importer::lower_case(file.extension().string());
  return extension == ".png" || extension == ".raw" || extension == ".r16";
}
