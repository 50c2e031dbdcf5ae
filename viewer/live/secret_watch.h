#pragma once

#include <QTimer>

#include "analysis/secret_flows.h"
#include "live/workspace.h"

namespace aftertrace::viewer {

using SecretsPtr = std::shared_ptr<const std::vector<analysis::SecretFlow>>;

/// The secrets of the selected sessions, asked for once on behalf of every pane. A secret's rank and history come from
/// the whole store, so the answer can be slow, and is asked for the less often the slower it is.
class SecretWatch : public QObject {
    Q_OBJECT
public:
    explicit SecretWatch(Workspace& workspace);

    const SecretsPtr& flows() const { return flows_; }
    /// Whether flows() is of the selected sessions yet. Until then it is empty.
    bool is_known() const { return known_; }
    bool is_pausing() const { return pause_.isActive(); }

Q_SIGNALS:
    void changed();

private:
    void schedule(Cause cause);
    void ask();
    void set_flows(SecretsPtr flows, bool known);

    Workspace& workspace_;
    Job job_;
    QTimer pause_;
    Millis last_took_ = 0;
    SecretsPtr flows_ = std::make_shared<std::vector<analysis::SecretFlow>>();
    bool known_ = false;
};

}  // namespace aftertrace::viewer
