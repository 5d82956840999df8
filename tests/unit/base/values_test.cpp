#include <gmock/gmock.h>

#include <set>

#include "common/base/check.hpp"
#include "common/base/json.hpp"
#include "common/base/random.hpp"
#include "common/base/result.hpp"

namespace lifecast {
namespace {

TEST(Random, GivesTheSplitMix64Sequence) {
  Random random(0);
  EXPECT_EQ(random.next(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(random.next(), 0x6e789e6aa1b965f4U);
}

TEST(Random, BetweenReachesBothEndsAndNoFurther) {
  Random random(1);
  std::set<int> seen;
  for (int draw = 0; draw < 200; ++draw) seen.insert(random.between(-1, 2));
  EXPECT_THAT(seen, testing::ElementsAre(-1, 0, 1, 2));
}

TEST(Result, EveryCodeReadsBackFromItsName) {
  for (int number = 0; number <= static_cast<int>(Code::storage); ++number) {
    EXPECT_EQ(code_named(name_of(static_cast<Code>(number))), static_cast<Code>(number));
  }
  EXPECT_EQ(name_of(Code::too_large), "too_large");
  EXPECT_EQ(code_named("other"), Code::bad_request);
}

TEST(Result, TryPassesOnAnErrorAndOnlyAnError) {
  const auto seven_after = [](const Status& status) -> Result<int> {
    LIFECAST_TRY(status);
    return 7;
  };
  EXPECT_EQ(seven_after({}).value(), 7);
  EXPECT_EQ(seven_after(fail(Code::busy, "{} waiting", 3)).error().message, "3 waiting");
}

TEST(Json, TextIsOneLineEvenFromInvalidUtf8) {
  EXPECT_EQ(to_text({{"name", "a\xff\n"}}), "{\"name\":\"a\uFFFD\\n\"}");
}

TEST(CheckDeathTest, NamesTheBrokenInvariant) {
  const int sides = 3;
  EXPECT_DEATH(LIFECAST_CHECK(sides == 4), "invariant broken: sides == 4");
}

}  // namespace
}  // namespace lifecast
