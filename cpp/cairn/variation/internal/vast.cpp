#include "cairn/variation/internal/vast.hpp"

#include <algorithm>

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

Value::Map read_parameters(Settings& block) {
  Value::Map entries;
  for (const Setting& item : block.items("parameters")) {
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
      scenario->default_map =
          MapSource{FileName::written_at(file.named_at, quoted[1]), nullptr, std::string(quoted[1])};
    }
  }
  if (!scenario) throw file.named_at.error("{} has no line such as \"scenario my_test:\".", file.path);
  return *scenario;
}

}  // namespace

VastFile::VastFile(const Value& document, Context& context) : context_(context), place_(document.place) {
  Settings top({"A .vast file", document});
  refuse_other_forms(document);
  const Value* execution = document.find("execution");
  const Value* file = execution != nullptr ? execution->find("scenario_file") : nullptr;
  if (file != nullptr) scenario_file_ = Setting{"scenario_file", *file};

  if (const std::optional<Setting> search = top.find("search")) {
    if (!top.items("configuration").empty()) throw search->value.place.error("Give configuration or search, not both.");
    search_.emplace(*search, context.warnings);
  } else {
    blocks_ = top.get("configuration").each();
  }
}

/// The values of a configuration do not depend on the scenario, so one that cannot be read is only warned of.
const Scenario& VastFile::scenario_of(Settings& block) {
  const std::optional<Setting> own = block.find("scenario_file");
  const std::optional<Setting>& setting = own ? own : scenario_file_;
  const FileName file = setting ? setting->file() : FileName{};
  const auto [known, is_new] = scenarios_.try_emplace(file.path);
  try {
    if (is_new && !setting) throw place_.error("There is no scenario_file under execution.");
    if (is_new) known->second = parse_scenario(file.read_text(context_.files, largest_scenario_bytes), file);
  } catch (const Error&) {
    Remark remark = Remark::of(DetailedError::current());
    remark.sentence += fmt::format(" The parameters are written under the name \"{}\".", known->second.name);
    context_.warnings.push_back(std::move(remark));
  }
  return known->second;
}

Recipe VastFile::recipe(std::size_t index) {
  Settings block(
      {"An entry of configuration", search_ ? search_->block_for(search_->draws()[index]) : blocks_[index].value});
  Recipe recipe{{read_name(block.get("name")), read_parameters(block)}, block.place(), scenario_of(block)};
  for (const Setting& step : block.items("variations")) {
    recipe.steps.push_back({read_variation(step.value, context_), step.value.place});
  }
  block.warn_of_other_keys(context_.warnings);
  if (search_) {
    recipe.root.seeds.push_back({"search", search_->seed()});
    recipe.root.search_values = search_->draws()[index].values;
  }
  return recipe;
}

}  // namespace cairn::variation
