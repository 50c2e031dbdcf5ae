#include "app/launch.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QIcon>
#include <cstdio>

#include "app/main_window.h"
#include "base/resources.h"
#include "base/text.h"

namespace aftertrace::viewer {
namespace {

constexpr int kUsageError = 2;
constexpr int kMaxSide = 16384;

constexpr const char* kUsage = R"(Usage: aftertrace-viewer [ID] [OPTIONS]

Reviews recorded sessions. ID is a session's id, a unique prefix of one, or latest.

  --store DIR         the store to open (default: $AFTERTRACE_DIR, else ~/.aftertrace)
  --pane NAME         story, changes, triage, summary, calls, files, secrets, processes or home
  --theme NAME        system, light or dark
  --size WxH          the window's size, such as 1280x720
  --screenshot FILE   save a PNG once loading is done, and exit
  --version, --help
)";

struct Options {
    std::string answer;  ///< to --help or --version
    std::string session = "latest";
    Locations locations = Locations::from_environment();
    Pane pane = Pane::Story;
    std::optional<Scheme> scheme;
    QSize size;
    QString screenshot;
};

template <class Enum>
Result<Enum> choice_of(const QCommandLineParser& parser, const char* flag) {
    const std::string text = parser.value(flag).toStdString();
    if (const std::optional<Enum> value = from_name<Enum>(text)) {
        return *value;
    }
    const std::vector<std::string> choices(kEnumNames<Enum>.begin(), kEnumNames<Enum>.end());
    return fail("--{} takes one of {}, not \"{}\"", flag, join(choices, ", "), text);
}

Result<QSize> size_of(const QString& text) {
    const QSize size(text.section('x', 0, 0).toInt(), text.section('x', 1).toInt());
    if (size.isEmpty() || std::max(size.width(), size.height()) > kMaxSide) {
        return fail("--size takes a width and a height, such as 1280x720, not \"{}\"", text.toStdString());
    }
    return size;
}

Result<Options> parse_options(const QStringList& arguments) {
    QCommandLineParser parser;
    parser.addOptions({QCommandLineOption(QStringList{"h", "help"}), QCommandLineOption("version")});
    for (const char* flag : {"store", "pane", "theme", "size", "screenshot"}) {
        parser.addOption({flag, {}, "value"});
    }
    if (!parser.parse(arguments)) {
        return fail("{} See --help.", parser.errorText().toStdString());
    }
    if (parser.isSet("help") || parser.isSet("version")) {
        return Options{.answer = parser.isSet("help") ? kUsage : fmt::format("aftertrace-viewer {}\n", version())};
    }
    if (parser.positionalArguments().size() > 1) {
        return fail("give one session at most; select more in the window");
    }
    Options options{.session = parser.positionalArguments().value(0, "latest").toStdString(),
                    .screenshot = parser.value("screenshot")};
    if (parser.isSet("store")) {
        const QFileInfo folder(parser.value("store"));
        if (!folder.isDir()) {
            return fail("{} is not a folder", parser.value("store").toStdString());
        }
        options.locations.store = folder.absoluteFilePath().toStdString();
    }
    if (parser.isSet("pane")) {
        ASSIGN_OR_RETURN(options.pane, choice_of<Pane>(parser, "pane"));
    }
    if (parser.isSet("theme")) {
        ASSIGN_OR_RETURN(options.scheme, choice_of<Scheme>(parser, "theme"));
    }
    if (parser.isSet("size")) {
        ASSIGN_OR_RETURN(options.size, size_of(parser.value("size")));
    }
    return options;
}

/// Without a display Qt would abort. A screenshot needs none.
Status find_display([[maybe_unused]] const Options& options) {
#ifdef Q_OS_LINUX
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        if (!qEnvironmentVariableIsEmpty(variable)) {
            return {};
        }
    }
    if (options.screenshot.isEmpty()) {
        return fail("there is no display. `aftertrace list` and `aftertrace show` work in a terminal");
    }
    qputenv("QT_QPA_PLATFORM", "offscreen");
    // That platform warns of every window feature that it lacks.
    qputenv("QT_LOGGING_RULES", "default.warning=false");
#endif
    return {};
}

Status save_screenshot(State& state, MainWindow& window, const QString& path) {
    constexpr int kLookMillis = 20;
    QEventLoop loop;
    QTimer look;
    look.callOnTimeout([&, was_settled = false]() mutable {
        if (std::exchange(was_settled, state.settled()) && was_settled) {
            loop.quit();
        }
    });
    look.start(kLookMillis);
    loop.exec();
    if (!state.open_problem().empty()) {
        return fail("{}", state.open_problem());
    }
    if (!window.grab().save(path, "PNG")) {
        return fail("cannot write {}", path.toStdString());
    }
    return {};
}

Status run(const Options& options, char* program) {
    if (!options.answer.empty()) {
        std::fputs(options.answer.c_str(), stdout);
        return {};
    }
    RETURN_IF_ERROR(find_display(options));
    int count = 1;
    const QApplication application(count, &program);
    QApplication::setApplicationName("aftertrace");
    QApplication::setDesktopFileName("aftertrace");
    QApplication::setWindowIcon(QIcon(":/icons/aftertrace.png"));
    apply_scheme(options.scheme.value_or(Scheme::System));

    State state;
    state.navigator.show_pane(options.pane);
    state.open(options.locations, options.session);
    MainWindow window(state, options.locations);
    if (options.screenshot.isEmpty()) {
        window.remember_layout();
    }
    if (options.scheme) {
        window.set_scheme(*options.scheme);
    }
    if (options.size.isValid()) {
        window.resize(options.size);
    }
    window.show();
    if (!options.screenshot.isEmpty()) {
        return save_screenshot(state, window, options.screenshot);
    }
    QApplication::exec();
    return {};
}

}  // namespace

int launch(int argc, char** argv) {
    QStringList arguments;
    for (int index = 0; index < argc; ++index) {
        arguments << QString::fromUtf8(argv[index]);
    }
    const Status status =
        parse_options(arguments).and_then([&](const Options& options) { return run(options, argv[0]); });
    if (!status) {
        std::fprintf(stderr, "aftertrace-viewer: %s\n", qUtf8Printable(line_of(status.error().message)));
    }
    return status ? 0 : kUsageError;
}

}  // namespace aftertrace::viewer
