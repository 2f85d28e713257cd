#include <algorithm>
#include <cmath>

#include <stb/stb_truetype.h>

#include "service/base/text.h"
#include "service/tools/picture/canvas.h"

asm(".pushsection .rodata\n"
    ".balign 4\n"
    "wary_font_file: .incbin \"" WARY_FONT_FILE
    "\"\n"
    ".popsection");
extern "C" const unsigned char wary_font_file[];

namespace wary {
namespace {

constexpr float kBaseline = 0.32F;  // Below the middle, as a share of the size.
constexpr int kReplacementCharacter = 0xFFFD;

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo parsed = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, wary_font_file, 0);
    return info;
  }();
  return &parsed;
}

// Calls place(character, x) for each character, and returns the width of them all.
template <typename Place>
float lay_out(std::string_view words, float scale, const Place& place) {
  float x = 0;
  while (!words.empty()) {
    const Character next = first_character(words);
    words.remove_prefix(std::max<std::size_t>(next.bytes, 1));
    const int character = next.bytes == 0 ? kReplacementCharacter : static_cast<int>(next.code);
    place(character, x);
    int advance = 0;
    stbtt_GetCodepointHMetrics(font(), character, &advance, nullptr);
    x += advance * scale;
  }
  return x;
}

}  // namespace

std::vector<Glyph> set_type(std::string_view words, float size) {
  const float scale = stbtt_ScaleForPixelHeight(font(), size);
  std::vector<Glyph> glyphs;
  lay_out(words, scale, [&](int character, float x) {
    const float shift = x - std::floor(x);
    glm::ivec2 min;
    glm::ivec2 max;
    stbtt_GetCodepointBitmapBoxSubpixel(font(), character, scale, scale, shift, 0, &min.x, &min.y,
                                        &max.x, &max.y);
    Glyph glyph{min + glm::ivec2{x, std::round(size * kBaseline)}, max - min};
    glyph.coverage.resize(glyph.size.x * glyph.size.y);
    stbtt_MakeCodepointBitmapSubpixel(font(), glyph.coverage.data(), glyph.size.x, glyph.size.y,
                                      glyph.size.x, scale, scale, shift, 0, character);
    glyphs.push_back(std::move(glyph));
  });
  return glyphs;
}

float text_width(std::string_view words, float size) {
  return lay_out(words, stbtt_ScaleForPixelHeight(font(), size), [](int, float) {});
}

}  // namespace wary
