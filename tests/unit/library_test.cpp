#include "library/library.h"

#include <QTest>
#include <cerrno>

#include "library/archive.h"
#include "platform/system.h"
#include "store/writer.h"
#include "support/scratch.h"

using namespace aftertrace;

namespace {

constexpr std::size_t kPrompts = 200;

/// Of 2 MB, so that a reader asks on the way whether to go on.
void write_long_session(const Locations& locations) {
    store::Writer writer = store::Writer::open(locations, {}).value();
    for (std::size_t number = 0; number < kPrompts; ++number) {
        const std::string text = fmt::format("{} {}", number, std::string(10'000, '.'));
        QVERIFY(writer.append("s1", {{.kind = record::Kind::Prompt}, json::Object{{"text", text}}}));
    }
}

/// It may begin the session, but not finish it.
void cancel_in_the_middle(library::Library& library) {
    int asked = 0;
    const Result<bool> refreshed = library.refresh({.keep_going = [&asked] { return ++asked == 1; }});
    QVERIFY(!refreshed && refreshed.error().code == ECANCELED);
    QVERIFY(library.summaries().empty());
}

}  // namespace

class LibraryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void an_archive_gives_back_numbers_of_every_width_and_shares_texts_again() {
        struct Row {
            std::uint64_t number = 0;
            SharedText shared;
            SharedText own;
            Rare<std::string> rare;
        };
        SharedVector<Row> rows;
        for (std::uint64_t count = 0; count < 30'000; ++count) {
            rows.push_back({(1ULL << count % 64) - count % 3, SharedText::pooled("Bash"), std::to_string(count)});
        }
        rows.edit(7).rare.edit() = "set";
        const Fd file = platform::memory_file().value();
        library::ArchiveWriter writer(file.get(), library::Packing::Compressed);
        writer.put(rows);
        QVERIFY(writer.finish());

        SharedVector<Row> read;
        library::ArchiveReader reader(file.get(), library::Packing::Compressed);
        reader.get(read);
        QVERIFY(reader.is_sound() && read.size() == rows.size());
        for (std::size_t index = 0; index < rows.size(); ++index) {
            QCOMPARE(read[index].number, rows[index].number);
            QVERIFY(read[index].own == rows[index].own && *read[index].rare == *rows[index].rare);
            QVERIFY(read[index].shared == "Bash" && read[index].shared.view().data() == read[0].shared.view().data());
        }
    }

    void a_refresh_stops_within_a_session_and_goes_on_later() {
        const test::ScratchHome home;
        write_long_session(home.locations());
        library::Library library = library::Library::open(home.locations()).value();
        cancel_in_the_middle(library);
        QVERIFY(library.refresh());
        QCOMPARE(library.summaries().at(0).prompts, kPrompts);
        QVERIFY(stamp_of(home.locations().store + "/cache/s1").exists());
    }

    void a_session_that_a_refresh_left_half_read_can_be_followed() {
        const test::ScratchHome home;
        write_long_session(home.locations());
        library::Library library = library::Library::open(home.locations()).value();
        cancel_in_the_middle(library);
        QCOMPARE(library.follow("s1").value()->session.prompts.size(), kPrompts);
        QVERIFY(stamp_of(home.locations().store + "/cache/s1").exists());
    }
};

QTEST_APPLESS_MAIN(LibraryTest)
#include "library_test.moc"
