#pragma once

#include "cairn/base/json.hpp"
#include "cairn/obstacles/score.hpp"

// A score as JSON, as CSV and as a page. docs/obstacles.md describes them.
namespace cairn::obstacles {

Json outcome_json(const Outcome& outcome);

/// Everything but the rows.
Json summary_json(const Score& score);

/// The summary, and then `rows`.
void write_score_json(const Score& score, Sink& sink);
void write_score_csv(const Score& score, Sink& sink);

/// One page, with no script, that needs no other file.
void write_score_html(const Score& score, Sink& sink);

/// The table that people read: its headings, and then a line for each solver, each split of several, and all.
std::vector<std::vector<std::string>> metrics_table(const Json& summary);

}  // namespace cairn::obstacles
