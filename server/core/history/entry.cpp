// A stored entry is one line of JSON, then the bytes of its effects, one after the other:
//
//   {"id":7,"tick":120,...,"effects":[{"kind":"paint","toggle":false,"length":20,"bytes":23}]}\n<23 bytes>
//
// An unpack's bytes are those of pack_cells. A paint's bytes are raw deflate of `length` bytes: for each
// run, zigzag LEB128 of its rows below the last run, its columns past that run's end, its length and state.

#include "server/core/history/entry.hpp"

#include "common/base/check.hpp"
#include "common/base/deflate.hpp"

namespace lifecast {
namespace {

void put_number(std::string& bytes, int number) {
  auto left = static_cast<std::uint32_t>(number) << 1 ^ static_cast<std::uint32_t>(number >> 31);
  for (; left >= 128; left >>= 7) bytes += static_cast<char>(left | 128);
  bytes += static_cast<char>(left);
}

int take_number(std::string_view& bytes) {
  std::uint32_t folded = 0;
  for (int shift = 0;; shift += 7) {
    LIFECAST_CHECK(!bytes.empty() && shift < 32);
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    folded |= (byte & 127U) << shift;
    if (byte < 128) return static_cast<int>(folded >> 1) ^ -static_cast<int>(folded & 1);
  }
}

Json write_paint(const Paint& paint, std::string& tail) {
  std::string numbers;
  Point last;
  for (const Run& run : paint.runs) {
    for (const int number : {run.y - last.y, run.x - last.x, run.length, int{run.state}})
      put_number(numbers, number);
    last = {run.x + run.length, run.y};
  }
  deflate_onto(tail, std::as_bytes(std::span(numbers)));
  return {{"kind", "paint"}, {"toggle", paint.mode == PaintMode::toggle}, {"length", numbers.size()}};
}

Paint read_paint(const Json& fields, std::string_view bytes) {
  std::string numbers(fields.at("length").get<std::size_t>(), '\0');
  LIFECAST_CHECK(inflate_into(std::as_writable_bytes(std::span(numbers)), bytes));
  Paint paint{.mode = fields.at("toggle") == true ? PaintMode::toggle : PaintMode::set};
  Point last;
  for (std::string_view left = numbers; !left.empty();) {
    Run& run = paint.runs.emplace_back();
    run.y = last.y + take_number(left);
    run.x = last.x + take_number(left);
    run.length = take_number(left);
    run.state = static_cast<State>(take_number(left));
    last = {run.x + run.length, run.y};
  }
  return paint;
}

std::string write_shape(const Shape& shape) {
  return shape.rule.text + golly_suffix(shape.surface, shape.size);
}

Shape read_shape(const Json& fields) {
  const auto choice = parse_rule_choice(fields.at("shape").get<std::string>());
  LIFECAST_CHECK(choice && choice->surface && choice->surface->size);
  return {*choice->surface->size, choice->rule, choice->surface->surface};
}

Json write_effect(const Effect& effect, std::string& tail) {
  return std::visit(Overloaded{[](const Restart& restart) -> Json {
                                 return {{"kind", "restart"},
                                         {"shape", write_shape(restart.shape)},
                                         {"generation", restart.generation}};
                               },
                               [](const Scatter& scatter) -> Json {
                                 const Rect& area = scatter.area;
                                 return {{"kind", "scatter"},
                                         {"area", {area.x, area.y, area.width, area.height}},
                                         {"seed", scatter.seed},
                                         {"density", scatter.density}};
                               },
                               [&](const Paint& paint) { return write_paint(paint, tail); },
                               [](const Reshape& reshape) -> Json {
                                 return {{"kind", "reshape"},
                                         {"shape", write_shape(reshape.shape)},
                                         {"centred", reshape.centred}};
                               },
                               [](const Shift& shift) -> Json {
                                 return {{"kind", "shift"}, {"dx", shift.by.x}, {"dy", shift.by.y}};
                               },
                               [&](const Unpack& unpack) -> Json {
                                 tail += unpack.packed;
                                 return {{"kind", "unpack"}};
                               }},
                    effect);
}

Effect read_effect(const Json& fields, std::string_view bytes) {
  const Json& kind = fields.at("kind");
  if (kind == "restart") return Restart{read_shape(fields), fields.at("generation")};
  if (kind == "scatter") {
    const Json& area = fields.at("area");
    return Scatter{{area.at(0), area.at(1), area.at(2), area.at(3)}, fields.at("seed"), fields.at("density")};
  }
  if (kind == "paint") return read_paint(fields, bytes);
  if (kind == "reshape") return Reshape{read_shape(fields), fields.at("centred")};
  if (kind == "shift") return Shift{{fields.at("dx"), fields.at("dy")}};
  LIFECAST_CHECK(kind == "unpack");
  return Unpack{bytes};
}

}  // namespace

void Entry::seal(std::span<const Effect> effects) {
  base = !effects.empty() && std::holds_alternative<Restart>(effects.front());
  std::string tail;
  Json written = Json::array();
  for (const Effect& effect : effects) {
    const std::size_t before = tail.size();
    written.push_back(write_effect(effect, tail));
    if (tail.size() > before) written.back()["bytes"] = tail.size() - before;
  }
  const Json head = {{"id", id},
                     {"tick", tick},
                     {"generation", generation},
                     {"memory", memory},
                     {"keyframe", keyframe},
                     {"base", base},
                     {"work", work_micros},
                     {"who", credit.who},
                     {"text", credit.text},
                     {"time", credit.time},
                     {"effects", written}};
  bytes = std::make_shared<const std::string>(to_text(head) + '\n' + tail);
}

std::vector<Effect> Entry::effects() const {
  std::string_view rest = *bytes;
  const std::size_t line_end = rest.find('\n');
  const Json head = Json::parse(rest.substr(0, line_end));
  rest.remove_prefix(line_end + 1);
  std::vector<Effect> read;
  for (const Json& fields : head.at("effects")) {
    const std::string_view own = rest.substr(0, fields.value("bytes", std::size_t{0}));
    read.push_back(read_effect(fields, own));
    rest.remove_prefix(own.size());
  }
  return read;
}

Result<Entry> Entry::from_bytes(SharedBytes stored) {
  try {
    const Json head = Json::parse(std::string_view(*stored).substr(0, stored->find('\n')));
    return Entry{head.at("id"),         head.at("tick"),
                 head.at("generation"), head.at("memory"),
                 head.at("keyframe"),   head.at("base"),
                 head.at("work"),       {head.at("who"), head.at("text"), head.at("time")},
                 std::move(stored)};
  } catch (const Json::exception&) {
    return fail(Code::storage, "an entry of the room's history is damaged");
  }
}

}  // namespace lifecast
