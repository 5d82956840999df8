#pragma once

#include <mutex>
#include <shared_mutex>

#include "server/runtime/hub.hpp"

namespace lifecast {

/// The way to the hub, which is there only between Cluster::attach and Cluster::detach.
class HubGate {
 public:
  /// Waits for calls that are under way.
  void lead_to(Hub* hub) {
    const std::unique_lock lock(mutex_);
    hub_ = hub;
  }

  /// Returns whether there was a hub to call.
  template <typename Call>
  bool call(Call call) {
    const std::shared_lock lock(mutex_);
    if (hub_ != nullptr) call(*hub_);
    return hub_ != nullptr;
  }

  void reopen(const std::string& room) {
    call([&](Hub& hub) { hub.reopen(room); });
  }

 private:
  std::shared_mutex mutex_;
  Hub* hub_ = nullptr;
};

}  // namespace lifecast
