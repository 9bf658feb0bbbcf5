#include "cairn/variation/variation.hpp"

namespace cairn::variation {
namespace {

class ParameterList final : public Variation {
 public:
  explicit ParameterList(Settings& settings) {
    const Setting name = settings.get("name");
    for (const Setting& one : name.each()) names_.push_back(one.text());
    for (const Setting& row : settings.get("values").each()) {
      if (name.value.list() == nullptr) {
        rows_.push_back({row.value});
      } else if (row.value.list() != nullptr && row.value.list()->size() == names_.size()) {
        rows_.push_back(*row.value.list());
      } else {
        throw row.value.place.error("Each entry of values must be a list of {}, one for each name.", names_.size());
      }
    }
  }

  [[nodiscard]] double fan_out() const override { return static_cast<double>(rows_.size()); }
  [[nodiscard]] bool is_quick() const override { return true; }

  Job<> apply(Parents parents, Context& /*context*/, Children& children) const override {
    for (const Configuration& parent : parents) {
      for (const Value::List& row : rows_) {
        Configuration child = parent;
        for (std::size_t index = 0; index < row.size(); ++index) child.set(names_[index], row[index]);
        children.add(std::move(child));
      }
      co_yield Progress{};
    }
  }

 private:
  std::vector<std::string> names_;
  std::vector<Value::List> rows_;
};

}  // namespace

std::unique_ptr<Variation> read_parameter_list(Settings& settings, Context& context) {
  auto variation = std::make_unique<ParameterList>(settings);
  settings.warn_of_other_keys(context.warnings);
  return variation;
}

}  // namespace cairn::variation
