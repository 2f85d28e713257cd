#include "service/base/text.h"

#include <gmock/gmock.h>

#include "tests/support/dice.h"

namespace wary {
namespace {

using namespace std::string_literals;

TEST(Text, ControlCharactersAndStrayBytesAreSpelledOut) {
  EXPECT_EQ(printable("café\n\x1b[2J\xC2\x9B"), R"(café\x0a\x1b[2J\u009b)");
  EXPECT_EQ(printable("\x9B\xC3(\0\xE2\x80\xA8"s), R"(\x9b\xc3(\x00\u2028)");
  EXPECT_EQ(quote("a\"\\\r\xC2\x85\xFF"), R"("a\"\\\x0d\u0085\xff")");
  EXPECT_EQ(quote(std::string(255, 'a') + "é"), '"' + std::string(255, 'a') + "\"...");

  std::string json;
  append_json_string(json, "é\"\x1b\xFF");
  EXPECT_EQ(json, "\"é\\\"\\u001b\uFFFD\"");
}

TEST(Text, AnyBytesBecomeUtf8WithNoControlCharacter) {
  const std::array pieces{"\0"s,   "\r"s,   "\x1b"s, "\x7f"s, "\x80"s,     "\x9b"s,
                          "\xa8"s, "\xae"s, "\xc2"s, "\xff"s, "\xe2\x80"s, "a"s};
  test::Dice dice(1);
  for (int i = 0; i < 2000; ++i) {
    std::string text;
    while (!dice.one_in(8)) text += pieces[dice.below(pieces.size())];
    // Besides "a", the pieces make up only these four harmless characters.
    EXPECT_THAT(quote(text), testing::MatchesRegex("([ -~]|¨|®|\u2000|\u201b)*"));
  }
}

TEST(Text, NumbersReadAsPeopleWriteThem) {
  EXPECT_EQ(number_text(2'500'000'000), "2500000000");
  EXPECT_EQ(number_text(0.1F), "0.1");
  EXPECT_EQ(number_text(-1e20), "-1e+20");
  EXPECT_EQ(counted(1, "tick"), "1 tick");
  EXPECT_EQ(counted(1'002'003, "tick"), "1,002,003 ticks");
}

}  // namespace
}  // namespace wary
