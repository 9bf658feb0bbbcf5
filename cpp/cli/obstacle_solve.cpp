#include "cairn/base/text.hpp"
#include "cairn/files/pgm.hpp"
#include "cairn/obstacles/moving_ai.hpp"
#include "cairn/obstacles/route_file.hpp"
#include "cairn/obstacles/warnings.hpp"
#include "cli/obstacle_commands.hpp"
#include "cli/obstacle_terrain.hpp"

namespace cairn::cli {
namespace {

using namespace obstacles;

constexpr std::size_t max_mask_bytes = 200'000'000;
/// Scenario files round their lengths.
constexpr double listed_length_tolerance = 0.005;

Cell cell_in(std::string_view flag, std::string_view text) {
  if (text.empty()) throw Error(ErrorCode::bad_usage, "Give --from and --to, or --scen. See cairn solve --help.");
  const std::vector<std::string_view> parts = split(text, ", ");
  const auto index = [&](std::size_t part) {
    const std::optional<double> number = parts.size() == 2 ? parse_number(parts[part]) : std::nullopt;
    if (!number) throw Error(ErrorCode::bad_setting, "{} is {}; it must be ROW,COL.", flag, excerpt(text));
    return static_cast<int>(whole_number(flag, *number, {-1e9, 1e9}));
  };
  return {index(1), index(0)};
}

bool is_moving_ai(const SolveArguments& arguments) { return extension_of(arguments.grid_path) == "map"; }

World load_world(const SolveArguments& arguments, std::vector<std::string>& warnings) {
  Rules rules = is_moving_ai(arguments) ? moving_ai_rules : Rules{};
  if (arguments.corners) rules.corners = corners_named(*arguments.corners);
  rules.pixel_size_m = arguments.cell_m.value_or(rules.pixel_size_m);
  check_range("--cell-m", rules.pixel_size_m, pixel_sizes_m);
  if (!is_moving_ai(arguments)) {
    const Site site = load_for_grids({.paths = {arguments.grid_path}});
    if (!arguments.cell_m) warnings = cell_size_warnings(site.frame.cell_m(), "--cell-m");
    return {north_up<double>(site.height_m), rules};
  }

  const std::string text = read_input(arguments.grid_path, max_moving_ai_bytes);
  const Mask walls = in_file(arguments.grid_path, [&] { return read_moving_ai_map(text); });
  World world(Grid<double>(walls.size()), rules);
  world.add_obstacles(walls);
  return world;
}

Json solve_listed(const World& world, const std::string& path) {
  const std::string text = read_input(path, max_moving_ai_bytes);
  const std::vector<Scenario> scenarios = in_file(path, [&] { return read_scenarios(text, world.size()); });
  Json costs = Json::array();
  std::size_t as_listed = 0;
  for (const std::optional<double> length : run_with_progress(solve_scenarios(world, scenarios))) {
    // An unreachable goal is listed with length 0.
    if (std::abs(length.value_or(0) - scenarios[costs.size()].listed_length) <= listed_length_tolerance) ++as_listed;
    costs.push_back(length ? Json(*length) : Json());
  }
  return {{"costs", costs}, {"as_listed", as_listed}};
}

void check_output(const SolveArguments& arguments) {
  const std::string& output = arguments.output_path;
  refuse_to_overwrite("grid", {arguments.grid_path}, output);
  refuse_to_overwrite("mask", {arguments.mask_path}, output);
  if (extension_of(output) != "csv") {
    throw Error(ErrorCode::bad_usage, "{} cannot be written: the route goes in .csv. For JSON, use --json.", output);
  }
}

Error no_route(const World& world, Endpoints ends) {
  for (const auto& [name, cell] : {std::pair{"start", ends.start}, std::pair{"goal", ends.goal}}) {
    if (world.blocked()[cell] == 0) continue;
    return {ErrorCode::no_route,
            "There is no route: the {}, {},{}, {}.",
            name,
            cell.row,
            cell.col,
            std::isnan(world.height_m()[cell]) ? "has no height" : "is in an obstacle"};
  }
  return {ErrorCode::no_route, "There is no route: obstacles or missing heights cut the start off from the goal."};
}

}  // namespace

Json solve(const SolveArguments& arguments) {
  const Objective& objective =
      objective_named(arguments.objective.value_or(is_moving_ai(arguments) ? "distance" : "elevation"));
  const bool is_listed = !arguments.scenarios_path.empty();
  if (is_listed && !is_moving_ai(arguments)) throw Error(ErrorCode::bad_usage, "--scen goes with a Moving AI .map.");
  const Endpoints ends =
      is_listed ? Endpoints{} : Endpoints{cell_in("--from", arguments.from), cell_in("--to", arguments.to)};

  if (!arguments.output_path.empty()) check_output(arguments);
  std::vector<std::string> warnings;
  World world = load_world(arguments, warnings);
  Mask mask(world.size());
  if (!arguments.mask_path.empty()) {
    const std::string bytes = read_input(arguments.mask_path, max_mask_bytes);
    mask = in_file(arguments.mask_path, [&] { return read_pgm(bytes); });
    world.add_obstacles(mask, arguments.penalty_m);
  }
  if (is_listed) return solve_listed(world, arguments.scenarios_path);

  check_on_grid("The start (--from)", ends.start, world.size());
  check_on_grid("The goal (--to)", ends.goal, world.size());
  // A search would learn it only by trying all the ground that it can reach.
  if (!are_connected(world.blocked(), ends, world.rules().corners)) throw no_route(world, ends);
  warn(warnings);
  PathSearch search;
  const std::optional<GridRoute> route = run_with_progress(find_route(search, world, objective, ends));
  if (!route) throw no_route(world, ends);
  if (!arguments.output_path.empty()) {
    FileSink file(arguments.output_path);
    file.write(route_csv(route->cells));
    file.commit();
  }
  Json cells = Json::array();
  for (const Cell cell : route->cells) cells.push_back({cell.row, cell.col});
  return {{"objective", objective.name},
          {"cost", route->cost},
          {"expansions", route->expansions},
          {"crosses_obstacles", touches(route->cells, mask)},
          {"cells", cells},
          {"warnings", warnings}};
}

std::string solve_report(const Json& solved) {
  if (solved.contains("costs")) {
    const Json& costs = solved["costs"];
    return fmt::format("Scenarios    {}\nAs listed    {}\nUnreachable  {}\n", with_thousands(costs.size()),
                       with_thousands(solved["as_listed"].get<double>()),
                       with_thousands(std::ranges::count(costs, Json())));
  }
  return fmt::format("The route has {} cells and costs {:.12g} ({}).{}\n", with_thousands(solved["cells"].size()),
                     solved["cost"].get<double>(), solved["objective"].get<std::string>(),
                     solved["crosses_obstacles"] == true ? " It crosses an obstacle." : "");
}

}  // namespace cairn::cli
