#pragma once

#include <QTimer>

#include "evidence/verify.h"
#include "live/workspace.h"

namespace aftertrace::viewer {

/// Verifies the selected sessions in the background, and again after they change.
class Auditor : public QObject {
    Q_OBJECT
public:
    struct Audit {
        evidence::Verification verification;  ///< its sessions are the worst first
        std::string problem;                  ///< why one could not be verified
    };

    explicit Auditor(Workspace& workspace);

    /// Null until the selected sessions have been verified.
    const std::shared_ptr<const Audit>& audit() const { return audit_; }

Q_SIGNALS:
    void changed();

private:
    void schedule(Cause cause);
    void verify();

    Workspace& workspace_;
    Job job_;
    QTimer pause_{this};
    Millis last_took_ = 0;
    std::shared_ptr<const Audit> audit_;
};

}  // namespace aftertrace::viewer
