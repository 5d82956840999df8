#include "server/net/intake.hpp"

#include <gtest/gtest.h>

namespace lifecast {
namespace {

TEST(Intake, RefusesAnOverlongMessageOnceAndTakesTheNext) {
  InputBudget budget(8, 100);
  Intake intake(budget);
  EXPECT_TRUE(intake.append("12345678"));
  EXPECT_EQ(intake.append("9").error().code, Code::too_large);
  EXPECT_TRUE(intake.append("more"));
  EXPECT_EQ(budget.used(), 0);
  EXPECT_FALSE(intake.take());
  EXPECT_TRUE(intake.append("next"));
  EXPECT_EQ(intake.take().value_or(Input{}).text, "next");
}

TEST(Intake, ChargesForAMessageUntilItIsAnswered) {
  InputBudget budget(100, 100);
  Intake intake(budget);
  EXPECT_TRUE(intake.append("status"));
  auto input = intake.take();
  EXPECT_EQ(budget.used(), 6);
  input.reset();
  EXPECT_EQ(budget.used(), 0);
}

TEST(Intake, KeepsRoomForSmallMessagesWhileUploadsFillTheBudget) {
  InputBudget budget(300'000, 400'000);
  Intake upload(budget);
  Intake other(budget);
  EXPECT_TRUE(upload.append(std::string(300'000, 'x')));
  EXPECT_TRUE(other.append(std::string(InputBudget::small_message, 'x')));
  EXPECT_EQ(other.append("x").error().code, Code::busy);
  EXPECT_EQ(budget.used(), 300'000);
}

}  // namespace
}  // namespace lifecast
