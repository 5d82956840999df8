// The command table. Help, the reference page, the command line and the OpenAPI description come from it.

#include <utility>

#include "common/protocol/commands.hpp"

namespace lifecast {
namespace {

using Text = std::string_view;
using Arguments = std::vector<ArgumentSpec>;

constexpr double longest_side = 65536;
constexpr double largest_exact = 9007199254740991;  // JavaScript reads no larger integer exactly.

ArgumentSpec integer(Text name, double low, double high, Text summary) {
  return {name, ArgumentType::integer, summary, low, high};
}
ArgumentSpec number(Text name, double low, double high, Text summary) {
  return {name, ArgumentType::number, summary, low, high};
}
ArgumentSpec text(Text name, double longest, Text summary) {
  return {name, ArgumentType::text, summary, 1, longest};
}
ArgumentSpec flag(Text name, Text summary) {
  return {name, ArgumentType::boolean, summary};
}
ArgumentSpec choice(Text name, std::vector<Text> choices, Text summary) {
  return {name, ArgumentType::choice, summary, 0, 0, std::move(choices)};
}
ArgumentSpec room(Text name, Text summary) {
  return {name, ArgumentType::room, summary, 1, 64};
}
ArgumentSpec needed(ArgumentSpec argument) {
  argument.required = true;
  return argument;
}
ArgumentSpec side(Text name, Text summary) {
  return integer(name, 3, longest_side, summary);
}
ArgumentSpec offset(Text name, Text summary) {
  return integer(name, -longest_side, longest_side, summary);
}
ArgumentSpec generation(Text summary) {
  return integer("generation", 0, largest_exact, summary);
}
ArgumentSpec seed() {
  return integer("seed", 0, largest_exact, "gives the same cells on every machine (default: random)");
}
ArgumentSpec density() {
  return number("density", 0, 1, "the share of live cells (default 0.5)");
}
ArgumentSpec rule_text() {
  return text("rule", 256, "a rule or its name; a Golly suffix also sets size and surface");
}
ArgumentSpec rate() {
  return {"rate", ArgumentType::rate, "generations a second, or \"max\"", 0.001, 1e9};
}
ArgumentSpec person() {
  return text("person", 64, "an id or a name from `who`");
}
ArgumentSpec scale() {
  return integer("scale", 1, 64, "pixels along a cell's side (default: to suit the area)");
}

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Arguments area() {
  return {offset("x", "the area's left column (default 0)"), offset("y", "the area's top row (default 0)"),
          integer("width", 1, longest_side, "the area's width (default: to the right edge)"),
          integer("height", 1, longest_side, "the area's height (default: to the bottom edge)")};
}
Arguments turn() {
  return {integer("rotate", -270, 270, "degrees clockwise, in steps of 90"),
          choice("flip", {"none", "x", "y", "horizontal", "vertical"},
                 "mirrors before rotating; x or horizontal swaps left and right")};
}
Arguments library_name() {
  return {text("name", 256, "a pattern of the library")};
}
Arguments pattern_text() {
  return {{"pattern", ArgumentType::pattern, "the text of a pattern file, in place of a name"},
          choice("encoding", {"text", "base64"}, "base64 carries gzip and other bytes")};
}
Arguments file_format() {
  return {choice("format", {"rle", "cells", "life106", "mc"}, "the file format (default rle)")};
}

/// Adds the commands of one group, each as name, role, summary, arguments, reply and example.
class Group {
 public:
  Group(std::vector<CommandSpec>& table, Text name) : table_(table), name_(name) {}

  Group& add(Text name, Role role, Text summary, Arguments arguments, Text reply, Text example) {
    table_.push_back({name, name_, Scope::room, role, summary, std::move(arguments), reply, example});
    return *this;
  }
  Group& on(Scope scope) { return with(&CommandSpec::scope, scope); }
  Group& stores() { return with(&CommandSpec::stores, true); }
  Group& edits() { return stores().with(&CommandSpec::batchable, true); }
  Group& costs(int cost) { return with(&CommandSpec::cost, cost); }

 private:
  template <typename Value>
  Group& with(Value CommandSpec::* field, Value value) {
    table_.back().*field = value;
    return *this;
  }

  std::vector<CommandSpec>& table_;
  Text name_;
};

constexpr Text counts = "generation population";
constexpr Text shaped = "generation population width height rule surface";

// clang-format off
void add_rooms(Group group) {
  group.add("help", Role::watch, "Describes every command, or one.",
            {text("command", 64, "the command to describe")},
            "commands: [{name group role summary arguments reply example}]", "help place").on(Scope::server);
  group.add("status", Role::watch, "Reports on the room.", {},
            "room width height rule surface generation population running rate viewers hash role, "
            "scores in a rule with teams, and the fields of the room event", "status");
  group.add("rooms", Role::watch, "Lists the rooms that are not unlisted.", {},
            "rooms: [{room width height rule generation running viewers}]", "rooms").on(Scope::server).costs(2);
  group.add("create", Role::watch, "Makes an empty, paused room.",
            {room("room", "its name (default: a random one)"), side("width", "default 180"),
             side("height", "default 150"), rule_text(), flag("unlisted", "keeps it out of `rooms`")},
            "room host_key width height rule surface generation population", "create garden 64 48")
      .on(Scope::server).stores().costs(5);
  group.add("join", Role::watch,
            "Makes a room this connection's default, and moves any watch there. A `key` is remembered.",
            {room("room", "the room to join")}, "the fields of status", "join garden").on(Scope::connection);
  group.add("delete", Role::host, "Deletes a room and its history.", {room("room", "the room to delete")},
            "room", "delete garden key=KEY").stores();
  group.add("watch", Role::watch, "Starts or re-aims this connection's frames and events.",
            Arguments{choice("format", {"binary", "json", "none"}, "none gives events without frames")} + area() +
                Arguments{integer("zoom", 1, longest_side, "cells along the side of one value; above 1 gives density"),
                          integer("window", 1, 1024, "the most frames that may be unacknowledged"),
                          choice("layer", {"state", "age", "activity"}, "what the values are at zoom 1"),
                          flag("stats", "adds births and deaths to frames"),
                          flag("presence", "sends presence and feed events (default: after hello, or without frames)")},
            "room format view: {x y width height zoom}", "watch json").on(Scope::connection);
  group.add("unwatch", Role::watch, "Stops this connection's frames and events.", {}, "", "unwatch")
      .on(Scope::connection);
}

void add_running(Group group) {
  group.add("pause", Role::all, "Stops the board, and cancels any step.", {}, "generation population running rate",
            "pause").stores();
  group.add("resume", Role::all, "Runs the board.", {rate()}, "generation population running rate", "resume").stores();
  group.add("rate", Role::all, "Sets the pace.", {needed(rate())}, "generation population running rate", "rate 2.5")
      .stores();
  group.add("step", Role::all, "Pauses, runs some generations, then replies. `pause` cancels it.",
            {integer("count", 0, 1e12, "generations (default 1)"),
             flag("wait", "false replies at once; the stepped event tells of the end")},
            "generation population elapsed_ms stepped cancelled", "step 100").stores();
  group.add("wait", Role::watch, "Replies when the room has reached a generation, or has settled.",
            {generation("the generation to wait for"), flag("settled", "waits for the board to fall into a cycle"),
             number("timeout", 0, 3600, "seconds before the error `timeout` (default 60)")},
            "generation population, and period if settled", "wait 500");
}

void add_editing(Group group) {
  group.add("reset", Role::all, "Starts anew from a random soup.", {seed(), density()},
            "generation population seed density", "reset 42 0.3").edits();
  group.add("clear", Role::all, "Starts anew from an empty board.", {}, counts, "clear").edits();
  group.add("set", Role::draw, "Sets cells, all or none.",
            {needed({"cells", ArgumentType::cells, "each [x, y, state]; [x, y] is a live cell of your team", 0, 1 << 22})},
            "generation population, and cells_left under a budget or in a duel", "set 4,7 5,7 6,7,0").edits();
  group.add("place", Role::draw, "Adds a pattern, across a joined edge too.",
            library_name() + Arguments{offset("x", "its left column (default: centred)"),
                                       offset("y", "its top row (default: centred)")} + turn() +
                Arguments{choice("mode", {"or", "copy", "xor"}, "copy also kills the rest of its box (default or)")} +
                pattern_text(),
            "generation population x y width height, and cells_left as for set", "place glider 10 10").edits();
  group.add("load", Role::all, "Replaces the board with a pattern and pauses; takes its rule, generation and surface.",
            library_name() + pattern_text(), shaped, "load acorn").edits().costs(2);
  group.add("start", Role::all, "Runs one of the named starts.",
            {needed(text("name", 64, "a name from `starts`")), seed()}, shaped, "start classic").edits();
  group.add("fill", Role::all, "Fills an area with soup; density 0 clears it.", area() + Arguments{density(), seed()},
            "generation population seed", "fill 0 0 20 20 0.4").edits();
  group.add("move", Role::all, "Moves, rotates or flips the cells of an area, about its centre.",
            area() + Arguments{offset("dx", "columns to the right"), offset("dy", "rows down")} + turn(),
            "generation population x y width height", "move 0 0 20 20 dx=5 rotate=90").edits();
  group.add("rule", Role::all, "Changes the rule and keeps the cells.", {needed(rule_text())}, shaped,
            "rule B36/S23").edits();
  group.add("surface", Role::all, "Changes how the edges are joined.",
            {needed(text("surface", 64, "torus, plane, spiral, klein, cross-surface, sphere, or a Golly suffix"))},
            shaped, "surface klein").edits();
  group.add("resize", Role::all, "Grows or cuts the board, and warns of cells that are cut off.",
            {needed(side("width", "the new width")), needed(side("height", "the new height")),
             choice("anchor", {"top-left", "centre"}, "the point that stays in place (default top-left)")},
            shaped, "resize 256 256").edits();
  group.add("shift", Role::all, "Moves the whole field; what leaves one side enters at the other.",
            {offset("dx", "columns to the right"), offset("dy", "rows down")}, counts, "shift 10 -5").edits();
  group.add("batch", Role::draw, "Applies several edits as one, all or none, now or at a generation.",
            {needed({"commands", ArgumentType::commands, "edits, each in JSON or as a line of words", 1, 1000}),
             generation("applies them when the room reaches it")},
            "generation population replies, or scheduled", R"(batch ["clear", "place glider 1 1"])").stores().costs(2);
}

void add_reading(Group group) {
  group.add("cells", Role::watch, "Lists the cells that are not dead, by row, then column.", area(),
            "generation cells", "cells 0 0 10 10").costs(2);
  group.add("export", Role::watch, "Writes the board, or an area as a plain pattern.", file_format() + area(),
            "generation format pattern", "export rle").costs(2);
  group.add("analyze", Role::watch, "Tells what the board is, or what an area would be on its own.", area(),
            "generation kind period dx dy searched census: [{name kind count}]", "analyze").costs(10);
  group.add("overview", Role::watch, "Gives a small density map of the whole board.",
            {integer("size", 8, 512, "the most values along a side (default 128)")},
            "generation zoom width height rows (a hex digit a value, 0 to f)", "overview 64").costs(2);
  group.add("png", Role::watch, "Draws the board or an area.", Arguments{scale()} + area(),
            "generation media_type data (base64)", "png 4").costs(10);
  group.add("gif", Role::watch, "Films the next generations, and leaves the room as it was.",
            Arguments{integer("count", 1, 1000, "frames (default 60)"), scale(),
                      number("rate", 0.1, 50, "frames a second (default 10)")} + area(),
            "generation media_type data (base64)", "gif 60").costs(20);
}

void add_library(Group group) {
  group.add("rules", Role::watch, "Lists the rules that have names.", {}, "rules: [{name rule description}]", "rules")
      .on(Scope::server);
  group.add("starts", Role::watch, "Lists the named starts.", {}, "starts: [{name title description rule rate}]",
            "starts").on(Scope::server);
  group.add("patterns", Role::watch, "Searches the library.",
            {text("query", 256, "part of a name or description"),
             choice("kind", {"still-life", "oscillator", "spaceship", "gun", "puffer", "methuselah", "other", "file", "saved"},
                    "only patterns of this kind"),
             integer("limit", 1, 1000, "the most to list (default 200)"), integer("offset", 0, 1e9, "matches to skip")},
            "total patterns: [{name title kind rule description}]", "patterns gun").on(Scope::server).costs(2);
  group.add("pattern", Role::watch, "Reads a pattern without placing it.", library_name() + file_format() + pattern_text(),
            "name author comments rule width height population pattern, and cells if there are at most 100,000",
            "pattern pulsar").on(Scope::server).costs(2);
  group.add("save", Role::watch, "Adds the board, an area or a given pattern to the library.",
            Arguments{needed(text("name", 64, "a name that is free"))} + area() +
                Arguments{text("description", 200, "a line about it")} + pattern_text(),
            "name width height population", "save my-ship 0 0 20 20").costs(10);
  group.add("forget", Role::watch, "Deletes a saved pattern. One saved with a token needs that token, or the admin key.",
            {needed(text("name", 64, "the saved pattern"))}, "name", "forget my-ship").on(Scope::server).costs(2);
}

void add_history(Group group) {
  group.add("seek", Role::all, "Pauses at a kept generation. Later ones stay reachable until the next change.",
            {needed(generation("from `first` to `last` of `history`"))}, shaped, "seek 40").stores().costs(2);
  group.add("back", Role::all, "Pauses, and goes back some generations.",
            {integer("count", 1, 1e12, "generations (default 1)")}, shaped, "back 10").stores().costs(2);
  group.add("undo", Role::all, "Pauses at the moment before the latest change, whoever made it.", {},
            "generation population width height rule surface undone", "undo").stores().costs(2);
  group.add("redo", Role::all, "Returns to the moment before the latest undo.", {}, shaped, "redo").stores().costs(2);
  group.add("history", Role::watch, "Lists the kept generations and the latest changes.",
            {integer("limit", 0, 1000, "the most changes to list (default 200)")},
            "generation first last changes: [{generation who text time reachable}]", "history");
  group.add("fork", Role::watch, "Copies the room, at a kept generation, into a new, paused room.",
            {room("name", "the new room (default: a random name)"), generation("default: now")},
            "room host_key width height rule surface generation population", "fork garden-2 40").costs(20);
  group.add("script", Role::watch, "Writes the kept history as commands that replay to the same board.", {},
            "script hash", "script").costs(20);
}

void add_people(Group group) {
  group.add("hello", Role::watch, "Gives this connection a name and colour. Send the `token` again to be the same person.",
            {text("name", 32, "default: made from the token"), text("colour", 7, "#rrggbb (default: made from the token)")},
            "person name colour token", "hello Ada").on(Scope::connection);
  group.add("who", Role::watch, "Lists who is here, and the latest feed items.", {},
            "viewers people: [{person name colour host team region}] feed", "who");
  group.add("me", Role::watch, "Tells what you may do here.", {},
            "person role team region cells_left side draft", "me");
  group.add("say", Role::watch, "Sends a chat message.", {needed(text("text", 280, "the message"))}, "",
            "say \"look top left\"");
  group.add("cursor", Role::watch, "Shows others where you point, what you have staged and what you see.",
            {offset("x", "the cell's column (absent: no pointer)"), offset("y", "the cell's row"),
             {"cells", ArgumentType::cells, "the staged figure", 0, 256},
             number("view_x", -longest_side, longest_side, "the column at the middle of your view"),
             number("view_y", -longest_side, longest_side, "the row at the middle of your view"),
             number("view_width", 1, 1e7, "the columns across your view")}, "", "cursor 10 12");
  group.add("team", Role::watch, "Picks the colour that you draw in under Immigration and QuadLife.",
            {needed(integer("team", 1, 4, "the state of your cells"))}, "team", "team 2").stores();
}

void add_hosting(Group group) {
  group.add("policy", Role::host, "Sets what guests may do.",
            {needed(choice("guests", {"all", "draw", "watch"}, "everything, only set and place, or nothing"))},
            "guests", "policy draw").stores();
  group.add("unlist", Role::host, "Hides the room from `rooms`, or shows it again.",
            {flag("unlisted", "default true")}, "unlisted", "unlist").stores();
  group.add("screensaver", Role::all, "Makes the room start a new soup whenever it has settled.",
            {flag("on", "default true")}, "screensaver", "screensaver").stores();
  group.add("budget", Role::host, "Limits the cells that each guest may draw. Guests under a budget only draw.",
            {needed(integer("cells", 0, 1e6, "the most that a guest holds; 0 ends the budget")),
             number("refill", 0, 1e6, "cells regained a second (default 1)")}, "budget", "budget 50 2").stores();
  group.add("region", Role::host, "Confines a guest to drawing in an area; without an area, frees them.",
            Arguments{needed(person())} + area(), "person region", "region Ada 0 0 30 30").stores();
  group.add("kick", Role::host, "Removes someone, and keeps their token out for an hour.", {needed(person())}, "person",
            "kick Ada").stores();
  group.add("summon", Role::host, "Brings everyone to a view.",
            {needed(number("view_x", -longest_side, longest_side, "the column at its middle")),
             needed(number("view_y", -longest_side, longest_side, "the row at its middle")),
             number("view_width", 1, 1e7, "the columns across it (default 64)")}, "", "summon 90 75 40");
}

void add_duel(Group group) {
  group.add("duel", Role::all, "Opens a duel on an empty Immigration board.",
            {choice("opponent", {"person", "bot"}, "bot takes side 2 (default person)"),
             integer("cells", 1, 1000, "cells that a side may build (default 60)"),
             integer("generations", 1, 100000, "the length of the fight (default 300)"),
             integer("seconds", 1, 3600, "time to build (default 120)"),
             integer("players", 1, 16, "seats on each side (default 1)"),
             integer("width", 16, 512, "default 64"), integer("height", 16, 512, "default 40"), rate()},
            "duel", "duel bot").stores().costs(5);
  group.add("enlist", Role::draw, "Takes a seat. Once both sides are full, `set` and `place` build your hidden draft.",
            {integer("side", 1, 2, "1 is left, 2 right (default: the smaller team)")}, "side duel", "enlist").stores();
  group.add("ready", Role::draw, "Ends your side's building.", {}, "duel", "ready").stores();
  group.add("resign", Role::watch, "Leaves your side. A side with nobody left loses.", {}, "duel", "resign").stores();
  group.add("rematch", Role::draw, "Plays a finished duel again, with the same sides.", {}, "duel", "rematch")
      .stores().costs(5);
  group.add("truce", Role::all, "Calls the duel off. While it is being played, only a host may.", {}, "", "truce")
      .stores();
}
// clang-format on

std::vector<CommandSpec> make_table() {
  std::vector<CommandSpec> table;
  add_rooms({table, "Rooms"});
  add_running({table, "Running"});
  add_editing({table, "Editing"});
  add_reading({table, "Reading"});
  add_library({table, "Library"});
  add_history({table, "History"});
  add_people({table, "People"});
  add_hosting({table, "Hosting"});
  add_duel({table, "Duel"});
  return table;
}

}  // namespace

std::span<const CommandSpec> command_table() {
  static const std::vector<CommandSpec> table = make_table();
  return table;
}

std::span<const ArgumentSpec> common_arguments() {
  static const Arguments common = {
      room("room", "the room (default: the one last joined, at first main)"),
      text("key", 256, "a host key, or the admin key"),
      text("token", 128, "a secret of your choice that makes you the same person on any connection"),
      text("once", 64, "a unique label: if the room has lately applied it, the first reply is repeated")};
  return common;
}

}  // namespace lifecast
