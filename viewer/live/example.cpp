#include "live/example.h"

#include <QProcess>

#include "base/path.h"
#include "base/program.h"
#include "base/text.h"
#include "json/parse.h"
#include "platform/system.h"

namespace aftertrace::viewer {

Result<std::string> record_example() {
    const std::string beside = resolve_path(parent_of(platform::executable_path()), "aftertrace");
    const std::string program = is_executable_file(beside) ? beside : find_program("aftertrace");
    if (program.empty()) {
        return fail("cannot find the aftertrace program, which records the example");
    }
    // `demo` would fill an empty store that this names, and that is the person's own.
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("AFTERTRACE_DIR");
    QProcess demo;
    demo.setProcessEnvironment(environment);
    demo.start(QString::fromStdString(program), {"demo", "--json"});
    demo.waitForFinished(-1);
    const Result<json::Value> answer = json::parse(demo.readAllStandardOutput().toStdString());
    if (!answer || !answer->has("store")) {
        return fail("the example was not recorded: {}", trim(demo.readAllStandardError().toStdString()));
    }
    return std::string((*answer)["store"].string());
}

}  // namespace aftertrace::viewer
