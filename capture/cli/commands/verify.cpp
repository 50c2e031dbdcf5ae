#include "evidence/verify.h"

#include <cerrno>

#include "base/text.h"
#include "cli/reading.h"
#include "report/json/verification_json.h"
#include "report/text/verification.h"

namespace aftertrace::cli {
namespace {

Result<evidence::Verification> verify_target(const std::string& target, const evidence::PinnedKey& key) {
    const Locations locations = Locations::from_environment();
    if (target == "latest") {
        ASSIGN_OR_RETURN(const library::Library library, open_library());
        ASSIGN_OR_RETURN(const analysis::Summary latest, library.find(target));
        return evidence::verify_session(locations, latest.id, key);
    }
    if (contains(target, "/") || open_regular_file(target)) {
        return evidence::verify_bundle(target, key);
    }
    auto verification = evidence::verify_session(locations, target, key);
    if (!verification && verification.error().code == ENOENT) {
        return fail("no such file, and {}", verification.error().message);
    }
    return verification;
}

Result<int> run_verify(const Arguments& arguments) {
    evidence::PinnedKey key;
    if (arguments.has("--key")) {
        ASSIGN_OR_RETURN(key, evidence::parse_public_key(arguments.value("--key")));
    }
    ASSIGN_OR_RETURN(const evidence::Verification verification,
                     arguments.has("TARGET") ? verify_target(arguments.value("TARGET"), key)
                                             : evidence::verify_store(Locations::from_environment(), key));
    if (!verification.is_bundle && verification.sessions.empty()) {
        warn(fmt::format("nothing is recorded in {}", Locations::from_environment().store));
    }
    if (arguments.has("--json")) {
        print_json(report::verification_json(verification));
    } else {
        print(report::verification_text(verification, terminal()));
    }
    return verification.ok() ? kSuccess : kBreach;
}

}  // namespace

Command verify_command() {
    return {.name = "verify",
            .group = Group::Trust,
            .summary = "Check that the records, or a bundle, are whole and signed",
            .details =
                "Finds edited, dropped, reordered, repeated and inserted records, cut tails and deleted\n"
                "sessions, and exits 1 if there are any. Unsigned records and a crash's torn line are\n"
                "reported, and are no failure. A bundle is checked offline and needs no store.\n\n"
                "Examples:\n"
                "  aftertrace verify\n"
                "  aftertrace verify latest\n"
                "  aftertrace verify incident.bundle --key HEX",
            .options = {{.name = "TARGET",
                         .help = "A session's id, the start of one, `latest`, or a bundle file; else the whole store"},
                        {.name = "--key",
                         .value = "KEY",
                         .help = "Accept only this public key: 64 hex digits, or a file that holds them"},
                        json_option()},
            .run = run_verify};
}

}  // namespace aftertrace::cli
