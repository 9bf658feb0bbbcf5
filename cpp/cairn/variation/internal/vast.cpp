#include "cairn/variation/internal/vast.hpp"

#include <algorithm>
#include <map>

#include "cairn/base/text.hpp"

namespace cairn::variation {
namespace {

constexpr std::size_t largest_scenario_bytes = 4'000'000;
constexpr std::size_t longest_name = 150;

void refuse_other_forms(const Value& document) {
  if (const Value* settings = document.find("settings")) {
    throw settings->place.error(
        ErrorCode::unsupported_file,
        "This is the old \"settings:\" form of a .vast file. Move \"version\" and \"execution\" "
        "to the top, and list the variations in named blocks under \"configuration\".");
  }
  if (const Value* search = document.find("search")) {
    throw search->place.error(ErrorCode::unsupported_file,
                              "A \"search:\" file chooses its configurations from the results of runs, so it cannot be "
                              "expanded ahead. List the variations under \"configuration\" instead.");
  }
  const Value* version = document.find("version");
  if (version != nullptr && version->number() != 1) throw Setting{"version", *version}.must_be("1");
}

/// It names a folder, so beyond RoboVAST's rule it holds nothing that a file system could take for a path.
std::string read_name(const Setting& setting) {
  const auto* number = setting.value.scalar<std::int64_t>();
  std::string name = number != nullptr ? fmt::format("{}", *number) : setting.text();
  const auto is_barred = [](char c) {
    return static_cast<unsigned char>(c) <= ' ' || std::string_view("_./\\:*?\"<>|").find(c) != std::string_view::npos;
  };
  if (name != lowercase(name) || std::ranges::any_of(name, is_barred) || name.size() > longest_name) {
    throw setting.must_be(fmt::format("up to {} lower-case letters, digits and hyphens, such as nav-1", longest_name));
  }
  return name;
}

/// An empty list is treated as a missing one.
std::vector<Setting> items_of(const std::optional<Setting>& list) {
  if (!list || (list->value.list() != nullptr && list->value.list()->empty())) return {};
  return list->each();
}

Value::Map read_parameters(Settings& block) {
  Value::Map entries;
  for (const Setting& item : items_of(block.find("parameters"))) {
    if (item.value.map() == nullptr) throw item.must_be("a list of \"name: value\" entries");
    entries.insert(entries.end(), item.value.map()->begin(), item.value.map()->end());
  }
  return merged(entries);
}

Scenario parse_scenario(const std::string& text, const FileName& file) {
  std::optional<Scenario> scenario;
  for (const std::string_view line : lines_of(text)) {
    const std::string_view code = line.substr(0, line.find('#'));
    const std::vector<std::string_view> words = split(code, " \t:=");
    if (words.size() < 2) continue;
    if (!scenario && words[0] == "scenario") scenario = Scenario{std::string(words[1])};
    // map_file: string = "maps/lab.yaml"
    const std::vector<std::string_view> quoted = split(code, "\"'");
    if (scenario && words[0] == "map_file" && words[1] == "string" && quoted.size() >= 2) {
      scenario->default_map = MapSource{FileName::written_at(file.named_at, quoted[1])};
    }
  }
  if (!scenario) throw file.named_at.error("{} has no line such as \"scenario my_test:\".", file.path);
  return *scenario;
}

Remark remark_of(const DetailedError& error) {
  const ErrorDetails& details = error.details();
  if (details.file.empty()) return {{}, error.what()};
  return {{std::make_shared<const std::string>(details.file), details.line, details.column}, details.summary};
}

/// The values of a configuration do not depend on the scenario, so one that cannot be read is only warned of.
class Scenarios {
 public:
  Scenarios(const Value& document, Context& context) : place_(document.place), context_(context) {
    const Value* execution = document.find("execution");
    const Value* file = execution != nullptr ? execution->find("scenario_file") : nullptr;
    if (file != nullptr) shared_ = Setting{"scenario_file", *file};
  }

  const Scenario& of(Settings& block) {
    const std::optional<Setting> own = block.find("scenario_file");
    const std::optional<Setting>& setting = own ? own : shared_;
    const FileName file = setting ? setting->file() : FileName{};
    const auto [known, is_new] = known_.try_emplace(file.path);
    try {
      if (is_new && !setting) throw place_.error("There is no scenario_file under execution.");
      if (is_new) known->second = parse_scenario(file.read_text(context_.files, largest_scenario_bytes), file);
    } catch (const Error&) {
      Remark remark = remark_of(DetailedError::current());
      remark.sentence += fmt::format(" The parameters are written under the name \"{}\".", known->second.name);
      context_.warnings.push_back(std::move(remark));
    }
    return known->second;
  }

 private:
  Place place_;
  Context& context_;
  std::optional<Setting> shared_;
  std::map<std::string, Scenario> known_;
};

}  // namespace

std::vector<Recipe> read_recipes(const Value& document, Context& context) {
  Settings top({"A .vast file", document});
  refuse_other_forms(document);
  Scenarios scenarios(document, context);
  std::vector<Recipe> recipes;
  for (const Setting& entry : top.get("configuration").each()) {
    Settings block({"An entry of configuration", entry.value});
    Recipe recipe{{read_name(block.get("name")), read_parameters(block)}, block.place(), scenarios.of(block)};
    for (const Setting& step : items_of(block.find("variations"))) {
      recipe.steps.push_back({read_variation(step.value, context), step.value.place});
    }
    block.warn_of_other_keys(context.warnings);
    recipes.push_back(std::move(recipe));
  }
  return recipes;
}

}  // namespace cairn::variation
