#include "server/net/permits.hpp"

#include <algorithm>

namespace lifecast {

PermitLimits PermitLimits::within(std::size_t open_files, std::size_t total, std::size_t per_address) {
  const std::size_t standing = std::min<std::size_t>(256, open_files / 8);
  const std::size_t others = std::min<std::size_t>(128, open_files / 2);
  return {std::min(total, open_files - standing - others), per_address, standing};
}

std::unique_ptr<Permit> Permits::take(std::string address) {
  const std::scoped_lock lock(mutex_);
  Status admission = admitted_ < limits_.total
                         ? enter(address)
                         : fail(Code::busy, "the server has its limit of {} connections", limits_.total);
  if (!admission && standing_ == limits_.standing) return nullptr;
  ++(admission ? admitted_ : standing_);
  return std::make_unique<Permit>(*this, std::move(address), std::move(admission));
}

std::size_t Permits::taken() const {
  const std::scoped_lock lock(mutex_);
  return admitted_;
}

Status Permits::enter(const std::string& address) {
  if (address.empty()) return {};
  std::size_t& count = by_address_[address];
  if (count >= limits_.per_address) {
    return fail(Code::rate_limited, "{} has its limit of {} connections", address, limits_.per_address);
  }
  ++count;
  return {};
}

void Permits::leave(const std::string& address) {
  const auto found = by_address_.find(address);
  if (found != by_address_.end() && --found->second == 0) by_address_.erase(found);
}

Permit::~Permit() {
  const std::scoped_lock lock(permits_.mutex_);
  --(admission_ ? permits_.admitted_ : permits_.standing_);
  if (admission_) permits_.leave(address_);
}

Status Permit::reassign(std::string address) {
  if (!admission_ || address == address_) return admission_;
  const std::scoped_lock lock(permits_.mutex_);
  LIFECAST_TRY(permits_.enter(address));
  permits_.leave(address_);
  address_ = std::move(address);
  return {};
}

}  // namespace lifecast
