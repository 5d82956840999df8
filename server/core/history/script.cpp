#include "server/core/history/script.hpp"

#include <algorithm>

#include "common/grid/runs.hpp"
#include "server/catalog/landing.hpp"
#include "server/core/history/world.hpp"

namespace lifecast {
namespace {

constexpr std::size_t max_cells_a_line = 10'000;

class ScriptWriter {
 public:
  explicit ScriptWriter(const Services& services) : services_(services) {}

  Result<std::string> write(const History& history) {
    const Position end = history.bookmark().cursor;
    const auto entries = history.up_to(end.entry);
    tick_ = entries.front().tick;
    for (const Entry& entry : entries) {
      if (entry.keyframe && &entry != entries.data()) continue;
      // What ran before the board started anew leaves no trace on it.
      if (entry.base) tick_ = entry.tick;
      step_to(entry.tick);
      LIFECAST_TRY(entry.keyframe ? add_keyframe(entry) : add_change(entry));
      if (script_.size() > limit()) {
        return fail(Code::too_large, "the script passes the limit of {} bytes; export the board instead",
                    limit());
      }
    }
    step_to(end.tick);
    return std::move(script_);
  }

 private:
  [[nodiscard]] std::size_t limit() const { return services_.limits.patterns.bytes; }

  void add(const Json& command) { script_ += to_text(command) + '\n'; }

  void step_to(std::int64_t tick) {
    if (tick > tick_) add({{"cmd", "step"}, {"count", tick - tick_}});
    tick_ = tick;
  }

  Status add_keyframe(const Entry& entry) {
    MemoryLease lease(services_.memory);
    LIFECAST_TRY(lease.resize(entry.memory, "a copy of the board"));
    World world(nullptr);
    for (const Effect& effect : entry.effects()) world.apply(effect);
    rule_ = world.board().shape().rule;
    const auto pattern =
        lift_pattern(world.board(), world.generation(), std::nullopt, services_.limits.patterns);
    LIFECAST_TRY(pattern);
    return add_pattern({{"cmd", "load"}}, *pattern);
  }

  Status add_pattern(Json command, const Pattern& pattern) {
    Warnings none;
    auto text = write_pattern(pattern, PatternFormat::rle, rule_.states, limit(), none);
    LIFECAST_TRY(text);
    command["pattern"] = *std::move(text);
    add(command);
    return {};
  }

  Status add_change(const Entry& entry) {
    for (Effect& effect : entry.effects()) {
      if (auto* paint = std::get_if<Paint>(&effect)) {
        LIFECAST_TRY(add_paint(std::move(*paint)));
      } else if (const auto* restart = std::get_if<Restart>(&effect)) {
        add({{"cmd", "load"},
             {"pattern", fmt::format("#CXRLE Gen={}\nx = 0, y = 0, rule = {}\n!", restart->generation,
                                     adopt(restart->shape))}});
      } else if (const auto* scatter = std::get_if<Scatter>(&effect)) {
        add_fill(*scatter);
      } else if (const auto* shift = std::get_if<Shift>(&effect)) {
        add({{"cmd", "shift"}, {"dx", shift->by.x}, {"dy", shift->by.y}});
      } else if (const auto& reshape = std::get<Reshape>(effect); reshape.centred) {
        add({{"cmd", "rule"}, {"rule", adopt(reshape.shape)}});
      } else {
        add({{"cmd", "resize"}, {"width", reshape.shape.size.width}, {"height", reshape.shape.size.height}});
      }
    }
    return {};
  }

  std::string adopt(const Shape& shape) {
    rule_ = shape.rule;
    return shape.rule.text + golly_suffix(shape.surface, shape.size);
  }

  void add_fill(const Scatter& scatter) {
    const Rect& area = scatter.area;
    add({{"cmd", "fill"},
         {"x", area.x},
         {"y", area.y},
         {"width", area.width},
         {"height", area.height},
         {"density", scatter.density},
         {"seed", scatter.seed}});
  }

  Status add_paint(Paint paint) {
    Pattern pattern{.runs = std::move(paint.runs), .rule = rule_.text};
    std::vector<Run>& runs = pattern.runs;
    // Only `set` makes runs that may overlap, and they are single cells, so their order is kept.
    const bool single_cells = std::ranges::all_of(runs, [](const Run& run) { return run.length == 1; });
    if (paint.mode == PaintMode::set && single_cells) {
      add_cells(runs);
      return {};
    }
    for (const Run& run : runs) {
      if (run.state == 0) add_fill({{run.x, run.y, run.length, 1}});
      pattern.size = {std::max(pattern.size.width, run.x + run.length),
                      std::max(pattern.size.height, run.y + 1)};
    }
    std::erase_if(runs, [](const Run& run) { return run.state == 0; });
    if (runs.empty()) return {};
    sort_runs(runs);
    return add_pattern(
        {{"cmd", "place"}, {"x", 0}, {"y", 0}, {"mode", paint.mode == PaintMode::set ? "or" : "xor"}},
        pattern);
  }

  void add_cells(std::span<const Run> runs) {
    Json cells = Json::array();
    for (const Run& run : runs) {
      cells.push_back({run.x, run.y, run.state});
      if (cells.size() == max_cells_a_line || &run == &runs.back()) {
        add({{"cmd", "set"}, {"cells", std::exchange(cells, Json::array())}});
      }
    }
  }

  const Services& services_;
  std::string script_;
  std::int64_t tick_ = 0;
  Rule rule_;
};

}  // namespace

Result<std::string> write_script(const History& history, const Services& services) {
  return ScriptWriter(services).write(history);
}

}  // namespace lifecast
