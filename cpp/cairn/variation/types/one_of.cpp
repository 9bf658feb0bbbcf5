#include "cairn/variation/variation.hpp"

namespace cairn::variation {
namespace {

class OneOf final : public Variation {
 public:
  OneOf(Settings& settings, Context& context) {
    for (const Setting& entry : settings.get("variations").each()) {
      branches_.push_back(read_variation(entry.value, context));
    }
    settings.warn_of_other_keys(context.warnings);
  }

  [[nodiscard]] double fan_out() const override {
    double sum = 0;
    for (const auto& branch : branches_) sum += branch->fan_out();
    return sum;
  }

  Job<> apply(Parents parents, Context& context, Children& children) const override {
    for (const auto& branch : branches_) co_await branch->apply(parents, context, children);
  }

 private:
  std::vector<std::unique_ptr<Variation>> branches_;
};

}  // namespace

std::unique_ptr<Variation> read_one_of(Settings& settings, Context& context) {
  return std::make_unique<OneOf>(settings, context);
}

}  // namespace cairn::variation
