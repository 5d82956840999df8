#include "server/cluster/archive.hpp"

namespace lifecast {
namespace {

/// Each lost race for a name means that another writer has got further.
constexpr int tries_at_a_name = 8;

}  // namespace

Status Archive::establish() {
  LIFECAST_TRY(journals_.establish());
  return index_.establish();
}

Result<bool> Archive::add(const std::string& key, const Rope& whole, const Json& line) {
  for (int tries = 0; tries < tries_at_a_name; ++tries) {
    Result<Journal> journal = Journal::find(journals_, key);
    LIFECAST_TRY(journal);
    if (journal->exists()) return false;
    const Status written = journal->rewrite(whole);
    if (!written && is_moved(written.error())) continue;
    Status outcome = written ? index_.put(key, line) : written;
    if (outcome) return true;
    // What cannot be listed is not kept, nor are the parts of what did not fit.
    if (written || outcome.error().code == Code::storage) std::ignore = journal->erase();
    return fail(outcome.error());
  }
  return fail(Code::busy, "someone else is taking that name; try again");
}

Result<std::optional<Journal>> Archive::find(const std::string& key) {
  Result<Journal> journal = Journal::find(journals_, key);
  LIFECAST_TRY(journal);
  if (journal->exists()) return *std::move(journal);
  // A node that died while erasing may have left the line.
  drop_line(key);
  return std::nullopt;
}

Status Archive::erase(const std::string& key, Journal& journal) {
  LIFECAST_TRY(journal.erase());
  drop_line(key);
  return {};
}

void Archive::drop_line(const std::string& key) {
  std::ignore = index_.erase_unless(key, [&] {
    const Result<Journal> journal = Journal::find(journals_, key);
    return !journal || journal->exists();
  });
}

Result<StreamState> Archive::measure() {
  const Result<StreamState> journals = journals_.state();
  LIFECAST_TRY(journals);
  return index_.state().map([&](const StreamState& lines) {
    return StreamState{.messages = lines.messages, .bytes = lines.bytes + journals->bytes};
  });
}

Status Archive::probe() {
  // No room or pattern has such a key.
  const Result<std::uint64_t> sequence = journals_.put("+probe", "?");
  LIFECAST_TRY(sequence);
  return journals_.erase(*sequence);
}

}  // namespace lifecast
