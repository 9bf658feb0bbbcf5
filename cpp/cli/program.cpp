#include "cli/program.hpp"

#include "cairn/base/text.hpp"
#include "cli/spelling.hpp"

namespace cairn::cli {
namespace {

/// CLI11 would read a script's zero-padded "010" as octal.
void read_integers_as_decimal(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    const std::string type = option->get_type_name();
    if (!type.starts_with("INT") && !type.starts_with("UINT")) continue;
    option->transform([](std::string text) {
      while (text.size() > 1 && text[0] == '0' && is_digit(text[1])) text.erase(0, 1);
      return text;
    });
  }
}

/// CLI11 would only say that a command is required.
void require_known_command(CLI::App& app, std::span<char*> arguments) {
  const auto first = std::ranges::find_if(arguments, [](std::string_view word) { return word != "--json"; });
  if (first == arguments.end() || std::string_view(*first).starts_with('-')) return;
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (std::ranges::count(names, *first) == 0) throw unknown_command(*first, names);
}

}  // namespace

Program::Program(bool wants_json)
    : app_("Cairn plans routes that a rover can really drive, and makes worlds to test planners in.", "cairn"),
      wants_json_(wants_json) {
  app_.set_version_flag("--version", CAIRN_VERSION);
  app_.add_flag("--json", "Prints one JSON object on standard output");
  app_.require_subcommand(1)->fallthrough();
}

CLI::App& Program::add(Command command) {
  CLI::App& added = *app_.add_subcommand(command.name, command.summary);
  added.callback([this, command = std::move(command)] {
    const Json result = command.work();
    fmt::print("{}", wants_json_ ? to_text(result) + "\n" : command.report(result));
    if (command.is_no && command.is_no(result)) status_ = answer_is_no;
  });
  return added;
}

ExitStatus Program::run(std::span<char*> words) {
  if (words.size() <= 1) {
    fmt::print("{}", app_.help());
    return done;
  }
  require_known_command(app_, words.subspan(1));
  for (CLI::App* command : app_.get_subcommands({})) read_integers_as_decimal(*command);
  try {
    app_.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& help_or_version) {
    app_.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorCode::bad_usage, "{}. See cairn --help.", error.what());
  }
  return status_;
}

void add_outputs(CLI::App& command, std::vector<std::string>& paths, const std::string& summary) {
  command.add_option("-o,--output", paths, summary + "; may be repeated")->allow_extra_args(false);
}

void add_terrain_options(CLI::App& command, TerrainArguments& terrain) {
  LoadOptions& options = terrain.options;
  command
      .add_option("TERRAIN", terrain.paths,
                  "LAS, LAZ, PCD, PLY, XYZ, GeoTIFF, .asc or .hgt files, a folder or zip of them, z/x/y tiles, "
                  "or an address, such as that of a COPC file or an ept.json")
      ->required();
  command.add_option("--crs", options.crs, "Overrides the file's coordinate system: EPSG:26912, WKT, or local");
  command.add_option("--z-unit", options.z_unit, "Overrides the unit of heights: m, ft or us-ft");
  command.add_option("--cell-m", options.cell_m, "Cell size (default: by a cloud's density, or a raster's own)");
  command.add_option("--bounds", options.bounds, "Crops to two corners: LAT,LON,LAT,LON or X,Y,X,Y")->delimiter(',');
  command.add_option("--offset-m", options.offset_m, "Moves the terrain: EAST,NORTH")->delimiter(',');
  command.add_option("--ignore-classes", options.ignore_classes, "LAS classes to drop besides noise, such as 12,49")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--encoding", options.encoding, "Of tiles: terrarium or terrain-rgb (default: whichever fits)");
  command.add_option("--zoom", options.zoom, "Of tiles (default: the highest in the folder)");
  command.add_option("--threads", terrain.threads, "For decoding points; by default one a core")
      ->check(CLI::Range(1, 256));
}

}  // namespace cairn::cli
