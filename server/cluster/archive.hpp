#pragma once

#include <optional>

#include "server/cluster/journal.hpp"
#include "server/cluster/shared_index.hpp"

namespace lifecast {

/// One kind of thing in JetStream: a journal for each, which is the truth, and an index for listing them.
/// Calls block; any thread may call.
class Archive {
 public:
  /// The streams are named for `kind`.
  Archive(BrokerConnection& connection, const ClusterOptions& options, const std::string& kind)
      : journals_(connection, options, kind, JetStream::Keep::all),
        index_(connection, options, kind + "_index") {}

  Status establish();

  /// False if the key is taken.
  Result<bool> add(const std::string& key, const Rope& whole, const Json& line);

  /// Nothing if there is no such thing.
  Result<std::optional<Journal>> find(const std::string& key);

  /// Gives moved_error() if another has written to the journal since it was found.
  Status erase(const std::string& key, Journal& journal);

  SharedIndex& index() { return index_; }

  /// The number of things as `messages`, and the bytes that they take.
  Result<StreamState> measure();

  /// Tries a write.
  Status probe();

 private:
  void drop_line(const std::string& key);

  JetStream journals_;
  SharedIndex index_;
};

}  // namespace lifecast
