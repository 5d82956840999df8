#include "server/core/room/settings.hpp"

#include <cmath>

namespace lifecast {

// NOLINTNEXTLINE(misc-use-internal-linkage): the library finds these functions by argument-dependent lookup.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Settings, running, rate, guests, host_hash, unlisted,
                                                screensaver, budget_cells, budget_refill, regions, teams,
                                                bans, appointments, duel)

std::string write_settings(const Settings& settings) {
  return to_text(settings);
}

Result<Settings> read_settings(std::string_view text) {
  try {
    return Json::parse(text).get<Settings>();
  } catch (const Json::exception&) {
    return fail(Code::storage, "the room's settings are damaged");
  }
}

std::optional<double> rate_of(const Request& request) {
  return request.text("rate") == "max" ? unlimited_rate : request.find<double>("rate");
}

Json rate_to_json(double rate) {
  if (rate == unlimited_rate) return "max";
  return rate == std::floor(rate) ? Json(static_cast<std::int64_t>(rate)) : Json(rate);
}

}  // namespace lifecast
