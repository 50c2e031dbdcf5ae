#include <QTest>

#include "analysis/file_tree.h"
#include "base/text.h"
#include "qt_text.h"

using namespace aftertrace;
using namespace aftertrace::analysis;
using effects::Action;

namespace {

std::string outline(const FileTree& tree, Index index = 0) {
    const FileNode& node = tree.nodes[index];
    std::vector<std::string> children;
    for (const Index child : node.children) {
        const bool linked = tree.nodes[child].parent == index && tree.nodes[child].row == children.size();
        children.push_back(linked ? outline(tree, child) : "UNLINKED");
    }
    return fmt::format("{}:{}", node.name, node.counts.total()) + (node.folder ? "(" + join(children, " ") + ")" : "");
}

}  // namespace

class TouchesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void paths() {
        const auto file = [](const char* path) { return effects::FileEffect{path, "", Action::Modified}; };
        const auto whole = [](const char* path, Action action) {
            return effects::FileEffect{path, "", action, {}, true};
        };
        const auto glob = [](const char* path) {
            return effects::FileEffect{path, "", Action::Modified, {}, false, true};
        };
        const std::vector<std::tuple<const char*, effects::FileEffect, PathMatch>> cases{
            {"config/a.yml", file("/p/config/a.yml"), PathMatch::Direct},
            {"./config/", file("/p/config/a.yml"), PathMatch::Direct},
            {"fig/a.yml", file("/p/config/a.yml"), PathMatch::None},
            {"a.yml", file("/p/a.yml.bak"), PathMatch::None},
            {"/config/a.yml", file("/p/config/a.yml"), PathMatch::None},
            {"*.yml", file("/p/config/a.yml"), PathMatch::Direct},
            {"p/*.yml", file("/p/config/a.yml"), PathMatch::None},
            {"/p/**/[ab].yml", file("/p/config/a.yml"), PathMatch::Direct},
            {"app/[id]/page.tsx", file("/p/app/[id]/page.tsx"), PathMatch::Direct},
            {"new.txt", {"/p/old.txt", "/p/new.txt", Action::Renamed}, PathMatch::Direct},
            {"new/a.c", {"/p/old", "/p/new", Action::Renamed}, PathMatch::Folder},
            {"/p/backups/x/db.sql", whole("/p/backups", Action::Deleted), PathMatch::Folder},
            {"backups/*.sql", whole("/p/data/backups", Action::Deleted), PathMatch::Folder},
            {"backups2/db.sql", whole("/p/backups", Action::Deleted), PathMatch::None},
            {"db.sql", whole("/p/backups", Action::Deleted), PathMatch::None},
            {"db.sql", whole("/p", Action::Deleted), PathMatch::Folder},
            {"db.sql", whole("/p", Action::Modified), PathMatch::None},
            {"/p/db.sql", whole("/p", Action::Modified), PathMatch::Folder},
            {"/p/db.sql", whole("/p", Action::Read), PathMatch::None},
            {"/home/u/.ssh/id_rsa", whole("/home/u/.ssh", Action::Read), PathMatch::Folder},
            {"a.yml", glob("/p/config/*.yml"), PathMatch::Pattern},
            {"config/a.yml", glob("/p/config/*"), PathMatch::Pattern},
            {"a.yml", glob("/p/build/*"), PathMatch::None},
            {"other/a.yml", glob("/p/config/*.yml"), PathMatch::None},
        };
        for (const auto& [text, effect, expected] : cases) {
            const PathMatch match = PathPattern(text).match(effect, "/p");
            QVERIFY2(match == expected, fmt::format("{} against {}: {}", text, effect.path, name_of(match)).c_str());
        }
    }

    void theTreeRollsUpAndFoldsChains() {
        AnalyzedSession analyzed;
        analyzed.session.cwd = "/w/p";
        for (const char* path : {"/w/p/src/a/x.c", "/w/p/src/a/x.c", "/w/p/src/b.c", "/w/p/src.txt", "/w/p/doc/a/b"}) {
            analyzed.touches.push_back({.effect = {path}, .time = 10});
        }
        analyzed.touches.push_back(
            {.effect = {"/w/p/a", "/etc/a", Action::Renamed}, .time = 20, .outside_project = true});
        FileTreeBuilder builder;
        builder.add(analyzed);
        QCOMPARE(qt(outline(builder.build(Part::Inside))), "/:6(/w/p:6(src:3(a/x.c:2 b.c:1) a:1 doc/a/b:1 src.txt:1))");
        QCOMPARE(qt(outline(builder.build(Part::Outside))), "/:1(/etc/a:1)");
        FileTreeBuilder later({.since = 15});
        later.add(analyzed);
        QCOMPARE(qt(outline(later.build(Part::Inside))), "/:1(/w/p/a:1)");
    }

    void aChangeThatRunAndHistoryBothSawCountsOnce() {
        AnalyzedSession analyzed;
        analyzed.session.calls.push_back({.started = 10, .ended = 30});
        analyzed.calls.push_back({});
        analyzed.session.processes.activities.push_back(
            {.call = 0, .op = session::Op::Write, .target = "/p/a", .time = 20});
        const effects::FileEffect change{"/p/a", "", Action::Modified, effects::TouchSource::Observed};
        analyzed.touches.push_back({.effect = change, .time = 20, .call = 0, .activity = 0});
        analyzed.touches.push_back({.effect = change, .time = 10, .call = 0});
        FileTreeBuilder builder;
        builder.add(analyzed);
        QCOMPARE(qt(outline(builder.build(Part::Inside))), "/:1(/p/a:1)");
        QCOMPARE(touches_of(analyzed).touches.size(), 1U);
    }
};

QTEST_APPLESS_MAIN(TouchesTest)
#include "touches_test.moc"
