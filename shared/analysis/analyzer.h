#pragma once

#include "analysis/analyzed_session.h"
#include "session/fold.h"

namespace aftertrace::analysis {

/// A review that can take more records.
struct SessionAnalyzer {
    AnalyzedSession analyzed;
    session::FoldMemory memory;
    rules::SessionMemory rule_memory;
    session::IdIndex observed_risks;  ///< so that a hundred reads of one key are one finding
    Index activities_analyzed = 0;
};

/// Folds the record in, and judges whatever it adds while its body is at hand.
void analyze_record(SessionAnalyzer& analyzer, const rules::RuleSet& rules, const record::Record& record,
                    const session::RecordRef& where);

}  // namespace aftertrace::analysis
