#include "server/engine/stepping/stepper.hpp"

#include <algorithm>

#include "server/engine/stepping/sweep.hpp"

namespace lifecast {
namespace {

/// With more of the tiles awake than this, a sweep is faster.
constexpr double most_awake_share = 0.5;
constexpr int generations_between_looks = 128;

/// Fewer awake tiles than this do not repay a thread's start.
constexpr int least_tiles_per_task = 2048;

}  // namespace

Stepper::Stepper(const Setup& setup)
    : setup_(&setup), edited_(setup.layout), awake_(setup.layout), changed_rim_(setup.layout) {
  // The empty sheet that stands for the last generation is no past of this rule's, just as after an edit.
  if (fills_empty_space(setup.shape.rule)) edited_.add(setup.layout.all_tiles());
}

void Stepper::step(Sheets& sheets, std::int64_t generations) {
  if (generations > 0 && !edited_.empty()) take_in_edits(sheets.now());
  const auto all_tiles = static_cast<double>(setup_->layout.all_tiles().size().area());
  while (generations > 0) {
    if (sweeps_left_ > 0) {
      const int depth =
          static_cast<int>(std::min<std::int64_t>(generations, std::min(sweeps_left_, sweep_depth(*setup_))));
      sweep_board(*setup_, sheets, depth);
      generations -= depth;
      sweeps_left_ -= depth;
      edited_.clear();
    } else if (awake_.empty()) {
      sheets.advance(generations);
      return;
    } else if (const int count = awake_.count(); !just_swept_ && count > most_awake_share * all_tiles) {
      start_sweeping(sheets);
    } else {
      step_awake_tiles(sheets, count);
      just_swept_ = false;
      --generations;
    }
  }
}

int Stepper::awake_tiles() const {
  return awake_.count();
}

void Stepper::take_in_edits(Sheet& sheet) {
  for (const Strip strip : edited_.strips()) {
    const Word tiles = edited_.in(strip);
    wake_around(strip, {tiles, tiles, tiles, tiles, tiles});
  }
  mend_seams(sheet, edited_);
}

void Stepper::start_sweeping(Sheets& sheets) {
  if (!committed_) {
    for (const int generation : {0, 1}) sheets.after(generation).commit(0, setup_->layout.rows);
    committed_ = true;
  }
  sweeps_left_ = generations_between_looks;
  just_swept_ = true;
  awake_.add(setup_->layout.all_tiles());
}

void Stepper::step_awake_tiles(Sheets& sheets, int count) {
  const Layout& layout = setup_->layout;
  Sheet& target = sheets.after(1);
  const Pass pass = setup_->pass(sheets.now(), target);
  const std::span<const Strip> strips = awake_.strips();
  changes_.resize(strips.size());
  const int tasks = std::clamp(count / least_tiles_per_task, 1, setup_->threads());
  share_tasks(setup_->crew.get(), tasks, [&](int task) {
    const std::size_t end = strips.size() * (task + 1) / tasks;
    for (std::size_t index = strips.size() * task / tasks; index < end; ++index) {
      changes_[index] = {strips[index],
                         setup_->tile_kernel.track(pass, strips[index], awake_.in(strips[index]))};
    }
  });

  awake_.clear();
  for (const auto& [strip, changes] : changes_) {
    if (changes.anywhere == 0) continue;
    target.forget(strip);
    wake_around(strip, changes);
    const int last = layout.columns - 1 - strip.first_column();
    const Word sides = (strip.number == 0 ? 1 : 0) | bits_between(last, last + 1);
    changed_rim_.add(strip,
                     changes.anywhere & (strip.row == 0 || strip.row == layout.rows - 1 ? ~Word{0} : sides));
  }
  if (!changed_rim_.empty()) mend_seams(target, changed_rim_);
  changed_rim_.clear();

  // An edited tile did not follow from the generation before it, so the next step cannot reuse it.
  for (const Strip strip : edited_.strips()) awake_.add(strip, edited_.in(strip));
  edited_.clear();
  sheets.advance(1);
}

void Stepper::wake_around(Strip strip, const Changes& changes) {
  const auto& [anywhere, left, right, top, bottom] = changes;
  if (strip.row > 0) wake_in_row({strip.row - 1, strip.number}, top, top & left, top & right);
  wake_in_row(strip, anywhere, left, right);
  if (strip.row + 1 < setup_->layout.rows) {
    wake_in_row({strip.row + 1, strip.number}, bottom, bottom & left, bottom & right);
  }
}

void Stepper::wake_in_row(Strip strip, Word tiles, Word also_left, Word also_right) {
  constexpr Word last_tile = Word{1} << (word_bits - 1);
  awake_.add(strip, (tiles | also_left >> 1 | also_right << 1) & setup_->layout.tiles_of(strip));
  if (strip.number > 0 && (also_left & 1) != 0) awake_.add({strip.row, strip.number - 1}, last_tile);
  if (strip.number + 1 < setup_->layout.strips_across && (also_right & last_tile) != 0) {
    awake_.add({strip.row, strip.number + 1}, 1);
  }
}

/// Brings the ghosts of the changed tiles up to date, and wakes the tiles that see a difference.
void Stepper::mend_seams(Sheet& sheet, const TileSet& changed) {
  for (const Stitch& stitch : setup_->seams.all()) {
    if (changed.contains(stitch.source.column, stitch.source.row) &&
        setup_->kernels->mend(setup_->layout, sheet.tiles(), stitch)) {
      awake_.add(setup_->seams.tiles_touching(stitch));
    }
  }
}

}  // namespace lifecast
