#include <QApplication>
#include <QIcon>
#include <QSystemTrayIcon>
#include <QWidget>
#include <algorithm>
#include <set>

#include "live/state.h"
#include "panes/panes.h"

namespace aftertrace::viewer {
namespace {

/// The icon is in the tray only while a call is held.
class HoldNotice : public QSystemTrayIcon {
public:
    HoldNotice(const Workspace& workspace, QWidget* window) : QSystemTrayIcon(QApplication::windowIcon(), window) {
        const auto raise_window = [window] {
            window->setWindowState(window->windowState() & ~Qt::WindowMinimized);
            window->raise();
            window->activateWindow();
        };
        connect(this, &QSystemTrayIcon::messageClicked, window, raise_window);
        connect(this, &QSystemTrayIcon::activated, window, raise_window);
        connect(&workspace, &Workspace::held_calls_changed, this,
                [this, &workspace] { announce(workspace.held_calls()); });
    }

private:
    void announce(const std::vector<approvals::HeldCall>& held) {
        std::set<std::string> ids;
        for (const approvals::HeldCall& call : held) {
            ids.insert(call.id);
        }
        const bool has_new = !std::includes(announced_.begin(), announced_.end(), ids.begin(), ids.end());
        announced_ = std::move(ids);
        setVisible(!held.empty());
        if (has_new) {
            // A desktop reads a notice as markup, and may keep it, so it holds nothing that was recorded.
            setToolTip("A call is held");
            showMessage(toolTip(), "An agent is waiting for your answer in aftertrace.", Warning);
        }
    }

    std::set<std::string> announced_;
};

}  // namespace

void notify_of_holds(State& state, QWidget* window) {
    new HoldNotice(state.workspace, window);
}

}  // namespace aftertrace::viewer
