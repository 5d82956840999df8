#pragma once

#include <cstdio>
#include <cstdlib>

namespace lifecast {

[[noreturn]] inline void check_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: invariant broken: %s\n", file, line, condition);
  std::abort();
}

}  // namespace lifecast

/// An invariant, checked in every build. Bad input is never an invariant: it gets a Result.
#define LIFECAST_CHECK(condition) \
  ((condition) ? void() : ::lifecast::check_failed(#condition, __FILE__, __LINE__))
