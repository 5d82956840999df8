#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "server/cluster/archive.hpp"

namespace lifecast {

/// How the number of things stored has changed.
struct Tally {
  int rooms = 0;
  int patterns = 0;
};

/// Knows how much the cluster stores and whether it takes more. No call blocks, and any thread may call.
class StorageWatch {
 public:
  StorageWatch(Archive& rooms, Archive& patterns) : rooms_(rooms), patterns_(patterns) {}
  ~StorageWatch();

  /// Takes a first look, and then one every two seconds.
  void start();

  /// Passes on the outcome of a write, and learns from it.
  Status note(Status written, Tally tally = {});

  Status health();
  StoreUsage usage();

 private:
  void look();

  Archive& rooms_;
  Archive& patterns_;
  std::mutex mutex_;
  std::condition_variable wake_;
  Status health_;
  StoreUsage usage_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace lifecast
