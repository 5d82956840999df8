#include "server/cluster/strands.hpp"

namespace lifecast {

Strands::Strands(int threads) {
  for (int index = 0; index < threads; ++index) threads_.emplace_back([this] { work(); });
}

void Strands::post(const std::string& key, std::function<void()> task) {
  const std::scoped_lock lock(mutex_);
  const auto [strand, was_idle] = tasks_.try_emplace(key);
  strand->second.push_back(std::move(task));
  if (!was_idle) return;
  ready_.push_back(key);
  wake_.notify_one();
}

void Strands::finish() {
  {
    const std::scoped_lock lock(mutex_);
    finishing_ = true;
  }
  wake_.notify_all();
  threads_.clear();
}

void Strands::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return finishing_ || !ready_.empty(); });
    if (ready_.empty()) return;
    const auto strand = tasks_.find(ready_.front());
    ready_.pop_front();
    std::function<void()> task = std::move(strand->second.front());
    strand->second.pop_front();
    lock.unlock();
    task();
    task = nullptr;
    lock.lock();
    if (strand->second.empty()) {
      tasks_.erase(strand);
    } else {
      ready_.push_back(strand->first);
    }
  }
}

}  // namespace lifecast
