#include "cairn/floorplan/plan.hpp"
#include "cairn/floorplan/variants.hpp"
#include "cairn/variation/variation.hpp"

namespace cairn::variation {
namespace {

/// One plan for each .fpm file, or with `seed`, several for each .variation file.
class Floorplans final : public Variation {
 public:
  Floorplans(Settings& settings, std::string_view files_key, std::optional<std::int64_t> seed, std::int64_t count)
      : type_(settings.owner()), seed_(seed), count_(count) {
    const Setting name = settings.get("name");
    const std::vector<Setting> names = name.each();
    if (names.size() != 2 || names[0].text() == names[1].text()) {
      throw name.value.place.error("name must list two parameters: one for the map file, and one for the mesh file.");
    }
    parameters_ = {names[0].text(), names[1].text()};
    for (const Setting& file : settings.get(files_key).each()) files_.push_back(file.file());
    settings.refuse_other_keys();
  }

  [[nodiscard]] double fan_out() const override {
    return static_cast<double>(files_.size()) * static_cast<double>(count_);
  }

  Job<> apply(Parents parents, Context& context, Children& children) const override {
    for (const FileName& file : files_) {
      if (!seed_) {
        co_await add(floorplan::read_model(context.files, file), std::nullopt, parents, context, children);
        continue;
      }
      const floorplan::Variants variants(context.files, file);
      for (std::int64_t seed = *seed_; seed < *seed_ + count_; ++seed) {
        co_await add(variants.draw(seed), seed, parents, context, children);
      }
    }
  }

 private:
  Job<> add(floorplan::Model model, std::optional<std::int64_t> seed, Parents parents, Context& context,
            Children& children) const {
    GeneratedPlan plan = parameters_;
    plan.layout = std::make_shared<const floorplan::Layout>(floorplan::build(model, context.warnings));
    for (const Configuration& parent : parents) {
      Configuration child = parent;
      child.set(plan.map_parameter, Value(floorplan::map_path(*plan.layout)));
      child.set(plan.mesh_parameter, Value(floorplan::mesh_path(*plan.layout)));
      std::erase_if(child.plans, [&](const GeneratedPlan& old) {
        return old.map_parameter == plan.map_parameter && old.mesh_parameter == plan.mesh_parameter;
      });
      for (const GeneratedPlan& other : child.plans) {
        if (other.layout->name != model.name) continue;
        throw model.place.error("{} would have two plans named {}. Rename one.", parent.name, model.name);
      }
      child.plans.push_back(plan);
      child.map = MapSource{{floorplan::map_path(*plan.layout)}, plan.layout};
      child.route.reset();
      if (seed) child.seeds.push_back({type_, *seed});
      children.add(std::move(child));
      co_yield Progress{};
    }
  }

  std::string type_;
  std::optional<std::int64_t> seed_;
  std::int64_t count_;
  GeneratedPlan parameters_;
  std::vector<FileName> files_;
};

}  // namespace

std::unique_ptr<Variation> read_floorplan_generation(Settings& settings, Context& /*context*/) {
  return std::make_unique<Floorplans>(settings, "floorplans", std::nullopt, 1);
}

std::unique_ptr<Variation> read_floorplan_variation(Settings& settings, Context& /*context*/) {
  const std::int64_t count = settings.get("num_variations").whole(1, floorplan::max_variants);
  const std::int64_t seed = settings.get("seed").whole(0, NumpyRandom::largest_seed - count + 1);
  return std::make_unique<Floorplans>(settings, "variation_files", seed, count);
}

}  // namespace cairn::variation
