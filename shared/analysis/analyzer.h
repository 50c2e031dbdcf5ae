#pragma once

#include <string>

#include "analysis/analyzed_session.h"
#include "analysis/withdraw.h"
#include "session/fold.h"

namespace aftertrace::analysis {

/// An analysis that can take more records.
struct SessionAnalyzer {
    AnalyzedSession analyzed;
    session::FoldMemory memory;
    rules::SessionMemory rule_memory;
    session::IdIndex observed_risks;  ///< so that a hundred reads of one key are one finding
    Index activities_analyzed = 0;
    Withdrawals withdrawals;
    effects::Roots reader_roots;
    std::string cwd_of_roots;  ///< with the next, what AnalyzedSession::roots were last worked out from
    std::string transcript_of_roots;
    bool roots_moved = false;  ///< calls were judged by other roots than the session turned out to have
    bool roots_known = false;  ///< from an earlier pass over the same records
};

/// Folds the record in, and judges whatever it adds while its body is at hand.
void analyze_record(SessionAnalyzer& analyzer, const rules::RuleSet& rules, const record::Record& record,
                    const session::RecordRef& where);

}  // namespace aftertrace::analysis
