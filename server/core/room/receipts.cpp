// Replies that are kept, so that a command that is sent again with its `once` label is not applied twice.

#include <algorithm>

#include "server/core/room/handlers.hpp"

namespace lifecast {
namespace {

constexpr std::size_t max_receipts = 256;

}  // namespace

const Receipt* find_receipt(const RoomState& room, std::string_view label) {
  const auto& receipts = room.settings().receipts;
  const auto found = std::ranges::find(receipts, label, &Receipt::label);
  return found == receipts.end() ? nullptr : &*found;
}

void keep_receipt(RoomState& room, Receipt receipt) {
  if (receipt.label.empty()) return;
  // Receipts are stored with every change, so the one field that can be long is left out.
  if (receipt.reply.is_object() && receipt.reply.value("replies", Json()).size() > 16)
    receipt.reply.erase("replies");
  auto& receipts = room.change_settings().receipts;
  std::erase_if(receipts, [&](const Receipt& kept) { return kept.label == receipt.label; });
  receipts.push_back(std::move(receipt));
  if (receipts.size() > max_receipts) receipts.pop_front();
}

}  // namespace lifecast
