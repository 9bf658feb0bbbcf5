#include "cairn/rover/planning/leg_chain.hpp"

#include "cairn/rover/planning/progress.hpp"

namespace cairn {
namespace {

/// The most retries for one leg: enough to try arriving from every sector, and then to go back one leg more.
constexpr int most_retries = 24;

/// The leg that follows another, and any search at its end.
LegRequest next_request(const LegRequest& before, const LegPath& path, const Anchor& to, Vec2 cell_m) {
  const Anchor& from = path.search ? path.search->end : before.to;
  if (from.can_turn) return {from, to};
  return {from, to, path.search ? path.search->approach : approach_after(path.vertices, cell_m, before.approach)};
}

}  // namespace

Job<LegOutcome> LegChain::find_leg(RouteModel& model, LegRequest request) {
  if (request.from.point == request.to.point) {
    if (request.approach && request.barred.contains(request.approach->heading))
      co_return Impasse{Impasse::Cause::turning};
    co_return LegPath{.vertices = {{request.from.point}}, .nodes = {request.from.node}};
  }
  bool is_start_known = false;
  bool is_goal_known = false;
  for (const auto& [known, path] : known_) {
    if (known.is_like(request)) co_return path;
    is_start_known = is_start_known || known.from.is_at(request.from);
    is_goal_known = is_goal_known || known.to.is_at(request.to);
  }
  LegOutcome outcome = co_await model.find_leg(request, is_goal_known && !is_start_known);
  if (const auto* path = std::get_if<LegPath>(&outcome)) known_.push_back({request, *path});
  co_return outcome;
}

Job<LegOutcome> LegChain::find_visit(RouteModel& model, LegRequest request, const Visit& visit, Vec2 cell_m) {
  LegOutcome outcome = co_await find_leg(model, request);
  if (auto* path = std::get_if<LegPath>(&outcome)) {
    const std::optional<Approach> approach =
        visit.anchor.can_turn ? std::nullopt : approach_after(path->vertices, cell_m, request.approach);
    path->search = visit.is_searched() ? co_await model.find_search(visit.waypoint, visit.anchor, approach) : nullptr;
  }
  co_return outcome;
}

Job<LegChain::Outcome> LegChain::find(RouteModel& model, const std::vector<Visit>& visits,
                                      std::optional<Approach> start, Vec2 cell_m) {
  if (known_.size() > 4 * visits.size() + 256) known_.clear();
  std::vector<KnownLeg> found;
  Sectors barred;
  std::optional<Failure> furthest;
  int retries = 0;
  while (found.size() + 1 < visits.size()) {
    const std::size_t leg = found.size();
    const Visit& visit = visits[leg + 1];
    LegRequest request = leg == 0 ? first_request(visits.front(), visit.anchor, start)
                                  : next_request(found.back().request, found.back().path, visit.anchor, cell_m);
    request.barred = std::exchange(barred, {});
    request.goes_on = (leg + 2 < visits.size() || visit.is_searched()) && !visit.anchor.can_turn;
    LegOutcome outcome = co_await as_part(find_visit(model, request, visit, cell_m), share_of(leg, visits.size() - 1));
    if (auto* path = std::get_if<LegPath>(&outcome)) {
      found.push_back({request, std::move(*path)});
      continue;
    }

    Failure failure{leg, request, std::move(std::get<Impasse>(outcome))};
    if (failure.impasse.cause == Impasse::Cause::ground) co_return failure;
    bool may_retry = leg > 0 && request.approach && failure.impasse.cause == Impasse::Cause::turning;
    if (!furthest || leg > furthest->leg) {
      furthest = std::move(failure);
      retries = 0;
      // No other arrival will help a leg that cannot be driven from any heading.
      may_retry = may_retry && std::holds_alternative<LegPath>(co_await find_leg(model, {request.from, request.to}));
    }
    if (!may_retry || ++retries > most_retries) co_return std::move(*furthest);
    barred = found.back().request.barred;
    barred.add(approach_after(found.back().path.vertices, cell_m, request.approach).value().heading);
    found.pop_back();
  }

  std::vector<LegPath> paths(found.size());
  std::ranges::transform(found, paths.begin(), &KnownLeg::path);
  known_ = std::move(found);
  co_return paths;
}

}  // namespace cairn
