#include "server/cluster/mirroring.hpp"

namespace lifecast {
namespace {

Rope pack_dismissal(const std::string& room) {
  return pack({{{"type", "dismissal"}, {"room", room}}});
}

Rope pack_snapshot(const std::string& room, const Json& ticket, const Result<OpenedRoom>& opened) {
  Parcel parcel{{{"type", "snapshot"}, {"room", room}, {"ticket", ticket}}};
  if (opened) {
    parcel.fields["sequence"] = opened->sequence;
    parcel.fields["room_event"] = opened->room_event;
    enclose_record(parcel, opened->record);
  } else {
    parcel.fields["refusal"] = reply_to_json(fail(opened.error()));
  }
  return pack(std::move(parcel));
}

}  // namespace

void Followers::announce(const std::string& room, const Bulletin& bulletin) {
  const std::scoped_lock lock(mutex_);
  const auto found = nodes_.find(room);
  if (found == nodes_.end()) return;
  Parcel parcel{
      {{"type", "bulletin"}, {"room", room}, {"sequence", bulletin.sequence}, {"events", bulletin.events}}};
  if (bulletin.change) enclose_record(parcel, *bulletin.change);
  const Rope packed = pack(std::move(parcel));
  // A node that has fallen far behind starts again from a snapshot, once it has worked off its backlog.
  std::erase_if(found->second, [&](const NodeId& node) {
    const bool behind = post_.is_congested(node);
    post_.send(node, behind ? pack_dismissal(room) : packed);
    return behind;
  });
  if (found->second.empty()) nodes_.erase(found);
}

void Followers::dismiss(const std::string& room) {
  const std::scoped_lock lock(mutex_);
  const auto found = nodes_.find(room);
  if (found == nodes_.end()) return;
  for (const NodeId& node : found->second) post_.send(node, pack_dismissal(room));
  nodes_.erase(found);
}

void Followers::on_follow(const NodeId& node, const Parcel& parcel) {
  const std::string room = parcel.fields.at("room");
  {
    const std::scoped_lock lock(mutex_);
    nodes_[room].insert(node);
  }
  const auto answer = [this, node, room,
                       ticket = parcel.fields.at("ticket")](const Result<OpenedRoom>& opened) {
    post_.send(node, pack_snapshot(room, ticket, opened));
  };
  if (!gate_.call([&](Hub& hub) { hub.snapshot(room, answer); })) answer(fail(moved_error()));
}

void Followers::on_unfollow(const NodeId& node, const Parcel& parcel) {
  remove(parcel.fields.at("room"), node);
}

void Followers::on_attendance(const NodeId& node, const Parcel& parcel) {
  gate_.call([&](Hub& hub) {
    hub.attend(parcel.fields.at("room"), node, parcel.fields.at("attendance").get<Attendance>());
  });
}

void Followers::on_departure(const NodeId& node) {
  std::unique_lock lock(mutex_);
  std::vector<std::string> rooms;
  for (const auto& [room, nodes] : nodes_) {
    if (nodes.contains(node)) rooms.push_back(room);
  }
  lock.unlock();
  for (const std::string& room : rooms) remove(room, node);
}

void Followers::on_new_term() {
  const std::scoped_lock lock(mutex_);
  nodes_.clear();
}

void Followers::remove(const std::string& room, const NodeId& node) {
  std::unique_lock lock(mutex_);
  const auto found = nodes_.find(room);
  if (found == nodes_.end() || found->second.erase(node) == 0) return;
  if (found->second.empty()) nodes_.erase(found);
  lock.unlock();
  gate_.call([&](Hub& hub) { hub.attend(room, node, {}); });
}

}  // namespace lifecast
