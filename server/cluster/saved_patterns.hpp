#pragma once

#include "server/cluster/archive.hpp"

// The cluster's saved patterns, with the contracts of Store.

namespace lifecast {

Status archive_pattern(Archive& archive, const SavedPattern& pattern);
Result<SavedPattern> find_archived_pattern(Archive& archive, const std::string& key);
Status erase_archived_pattern(Archive& archive, const std::string& key);
Result<std::vector<SavedPattern>> list_archived_patterns(Archive& archive);

}  // namespace lifecast
