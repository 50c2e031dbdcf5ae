#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "approvals/channel.h"
#include "approvals/statements.h"
#include "base/text.h"

namespace aftertrace::approvals {
namespace {

constexpr std::string_view kRequestSuffix = ".json";
constexpr std::string_view kAnswerSuffix = ".answer";

std::string file_name(const std::string& id, std::string_view suffix) {
    return std::string(id).append(suffix);
}

/// The hook keeps its request locked, so a file that can be locked was left by one that was killed.
bool hook_waits_on(const Fd& request) {
    return flock(request.get(), LOCK_SH | LOCK_NB) != 0;
}

void sweep(const Directory& folder) {
    constexpr std::int64_t kNanosecondsEach = 1'000'000;
    for (const std::string& name : folder.list().value_or(std::vector<std::string>{})) {
        const auto file = folder.open_file(name, O_RDONLY);
        const bool old = folder.stamp(name).changed_ns / kNanosecondsEach < now() - kHour;
        if (old && file && !hook_waits_on(*file)) {
            [[maybe_unused]] const Status removed = folder.remove(name);
        }
    }
}

Result<std::string> post_and_wait(const Directory& folder, const HeldCall& held, const evidence::Cancelled& cancelled) {
    constexpr Millis kPause = 25;
    const Millis deadline = steady_now() + (held.expires_at - now()) + kAnswerGrace;
    ASSIGN_OR_RETURN(const Fd request, folder.open_file(file_name(held.id, kRequestSuffix), O_WRONLY | O_CREAT));
    ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(request.get(), kSecond));
    RETURN_IF_ERROR(write_all(request.get(), write_held(held) + "\n"));
    while (!cancelled()) {
        const bool last_look = steady_now() >= deadline;
        auto answer = folder.read(file_name(held.id, kAnswerSuffix));
        if (answer || answer.error().code != ENOENT) {
            return answer.map([](const std::string& text) { return std::string(trim(text)); });
        }
        if (last_look) {
            break;
        }
        sleep_for(kPause);
    }
    return "";
}

std::optional<HeldCall> read_waiting(const Directory& folder, const std::string& name) {
    const auto file = folder.open_file(name, O_RDONLY);
    if (!name.ends_with(kRequestSuffix) || !file || !hook_waits_on(*file)) {
        return std::nullopt;
    }
    auto held = read_all(file->get()).and_then(read_held);
    if (!held || name != file_name(held->id, kRequestSuffix) || held->expires_at <= now() ||
        folder.stamp(file_name(held->id, kAnswerSuffix)).exists()) {
        return std::nullopt;
    }
    return *std::move(held);
}

class DevChannel final : public ApprovalChannel {
public:
    explicit DevChannel(std::string store) : store_(std::move(store)) {}

    Result<std::string> wait(const HeldCall& held, const evidence::Cancelled& cancelled) const override {
        ASSIGN_OR_RETURN(const Directory folder, open_folder(IfMissing::Create));
        sweep(folder);
        auto answer = post_and_wait(folder, held, cancelled);
        RETURN_IF_ERROR(folder.remove(file_name(held.id, kRequestSuffix)));
        RETURN_IF_ERROR(folder.remove(file_name(held.id, kAnswerSuffix)));
        return answer;
    }

    Result<crypto::PublicKey> public_key() const override {
        ASSIGN_OR_RETURN(const Directory root, open_root());
        ASSIGN_OR_RETURN(const evidence::StatementSigner statement_signer,
                         evidence::StatementSigner::open(root, evidence::Mode::Dev, IfMissing::Fail));
        return statement_signer.public_key();
    }

    Result<std::vector<HeldCall>> waiting() const override {
        std::vector<HeldCall> calls;
        const auto folder = open_folder(IfMissing::Fail);
        if (!folder && folder.error().code == ENOENT) {
            return calls;
        }
        RETURN_IF_ERROR(folder);
        ASSIGN_OR_RETURN(const auto files, folder->list());
        for (const std::string& name : files) {
            if (auto held = read_waiting(*folder, name)) {
                calls.push_back(*std::move(held));
            }
        }
        return calls;
    }

    Status answer(const HeldCall& held, evidence::Verdict verdict) const override {
        ASSIGN_OR_RETURN(const Directory root, open_root());
        ASSIGN_OR_RETURN(const Directory folder, open_folder(IfMissing::Fail));
        ASSIGN_OR_RETURN(const evidence::StatementSigner statement_signer,
                         evidence::StatementSigner::open(root, evidence::Mode::Dev, IfMissing::Create));
        ASSIGN_OR_RETURN(const FileLock one_at_a_time, FileLock::acquire(folder.descriptor(), 2 * kSecond));
        if (read_waiting(folder, file_name(held.id, kRequestSuffix)) != held) {
            return fail("held call {} is no longer waiting", held.id);
        }
        if (verdict == evidence::Verdict::ApproveAlways) {
            RETURN_IF_ERROR(add_allowances(evidence::Ledger(root), statement_signer, held, geteuid()));
        }
        return folder.replace(file_name(held.id, kAnswerSuffix),
                              sign_answer(statement_signer, held, verdict, geteuid()), Durability::Buffered);
    }

    Result<std::vector<Allowance>> allowances() const override {
        std::vector<Allowance> found;
        const auto key = public_key();
        if (!key && key.error().code == ENOENT) {
            return found;
        }
        RETURN_IF_ERROR(key);
        ASSIGN_OR_RETURN(const Directory root, open_root());
        ASSIGN_OR_RETURN(const auto lines, evidence::Ledger(root).allowances());
        for (const std::string& line : lines) {
            if (auto allowance = read_allowance(line, *key)) {
                found.push_back(*std::move(allowance));
            }
        }
        return found;
    }

    Status revoke(const SecretAndHost& pair) const override {
        ASSIGN_OR_RETURN(const Directory root, open_root());
        return remove_allowance(evidence::Ledger(root), pair);
    }

private:
    Result<Directory> open_root() const { return Directory::open(store_, IfMissing::Fail); }

    Result<Directory> open_folder(IfMissing if_missing) const {
        ASSIGN_OR_RETURN(const Directory root, open_root());
        return root.child(kHeldFolder, if_missing);
    }

    std::string store_;
};

}  // namespace

std::unique_ptr<ApprovalChannel> dev_channel(std::string store) {
    return std::make_unique<DevChannel>(std::move(store));
}

}  // namespace aftertrace::approvals
