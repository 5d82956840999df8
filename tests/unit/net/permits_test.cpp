#include "server/net/permits.hpp"

#include <gtest/gtest.h>

namespace lifecast {
namespace {

TEST(Permits, RefuseByAddressThenInAllThenWithoutAWord) {
  Permits permits({.total = 2, .per_address = 1, .standing = 2});
  auto first = permits.take("a");
  const auto same_address = permits.take("a");
  const auto second = permits.take("b");
  const auto third = permits.take("c");
  EXPECT_TRUE(first->admission() && second->admission());
  EXPECT_EQ(same_address->admission().error().code, Code::rate_limited);
  EXPECT_EQ(third->admission().error().code, Code::busy);
  EXPECT_EQ(permits.take("d"), nullptr);
  first.reset();
  EXPECT_TRUE(permits.take("a")->admission());
  EXPECT_EQ(permits.taken(), 1);
}

TEST(Permits, CountAProxysConnectionsUnderItsClients) {
  Permits permits({.total = 9, .per_address = 1, .standing = 1});
  const auto first = permits.take("");
  const auto second = permits.take("");
  EXPECT_TRUE(first->reassign("a"));
  EXPECT_TRUE(first->reassign("a"));
  EXPECT_FALSE(second->reassign("a"));
  EXPECT_TRUE(first->reassign("b"));
  EXPECT_TRUE(second->reassign("a"));
}

TEST(PermitLimits, LeaveFilesForTheStore) {
  for (const std::size_t files : {32, 1024, 20000}) {
    const PermitLimits limits = PermitLimits::within(files, 50'000, 10);
    EXPECT_GT(limits.total, files / 4);
    EXPECT_LE(limits.total + limits.standing + 16, files);
  }
  EXPECT_EQ(PermitLimits::within(20000, 100, 10).total, 100);
}

}  // namespace
}  // namespace lifecast
