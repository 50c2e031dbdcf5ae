#include "evidence/resolution_file.h"

#include <algorithm>
#include <cerrno>

#include "base/text.h"
#include "store/resolutions.h"

namespace aftertrace::evidence {
namespace {

/// The number of the last line is signed apart from the file, so that a cut shows. No session can have this name.
constexpr const char* kResolutionsHead = "@resolutions";
constexpr std::size_t kMaxResolutionsBytes = 64 * 1024 * 1024;
constexpr Millis kResolutionsLockTimeout = 5 * kSecond;

const char* resolutions_file(Mode mode) {
    return mode == Mode::Dev ? store::kDevResolutionsFile : store::kSystemResolutionsFile;
}

Result<std::string> read_resolutions_file(const Directory& root, Mode mode) {
    auto text = root.read(resolutions_file(mode));
    return !text && text.error().code == ENOENT ? std::string() : std::move(text);
}

/// 0 unless the line is signed with the key.
std::int64_t number_of(std::string_view line, const PinnedKey& key) {
    const auto statement = Statement::read(trim(line), Claim::Resolutions);
    return statement && statement->key == key ? statement->fields["seq"].integer() : 0;
}

std::int64_t last_number(std::string_view text, const PinnedKey& key) {
    const std::vector<std::string_view> lines = split(text, '\n');
    std::int64_t number = 0;
    for (auto line = lines.rbegin(); line != lines.rend() && number == 0; ++line) {
        number = number_of(*line, key);
    }
    return number;
}

Result<std::string> signers_resolutions(const SignerClient& signer) {
    ASSIGN_OR_RETURN(const json::Value reply, signer.ask(Operation::Resolutions, {}));
    return std::string(reply["lines"].string());
}

/// Returns the number of the last sound line.
std::int64_t check_resolution_lines(std::string_view text, const std::string& file, const PinnedKey& key,
                                    std::vector<Problem>& problems) {
    std::int64_t last = 0;
    std::uint64_t line = 0;
    bool after_fault = false;
    for (const std::string_view content : text.empty() ? std::vector<std::string_view>() : split(trim(text), '\n')) {
        const auto report = [&](Fault fault, std::string_view what) {
            problems.push_back({.kind = fault, .line = line, .message = fmt::format("{}:{} {}", file, line, what)});
        };
        ++line;
        const auto statement = Statement::read(trim(content), Claim::Resolutions);
        if (!statement) {
            report(Fault::BadSignature, statement.error().message);
        } else if (statement->key != key) {
            report(Fault::WrongKey, "was not signed with the expected key");
        } else if (const std::int64_t number = statement->fields["seq"].integer(); number <= last) {
            report(Fault::Reordered, "repeats an earlier resolution, or is out of order");
        } else if (std::exchange(last, number) + 1 < number && !after_fault) {
            report(Fault::Dropped, "follows a resolution that was dropped");
        }
        after_fault = !statement || statement->key != key;
    }
    return last;
}

}  // namespace

Status append_resolutions(const Directory& root, const StatementSigner& signer, const json::Array& items,
                          std::uint32_t by) {
    json::Array checked;
    for (const json::Value& item : items) {
        const auto resolution = store::read_resolution_item(item);
        if (!resolution) {
            return fail("a resolution needs a subject, an id and a status");
        }
        checked.push_back(store::resolution_item(*resolution));
    }
    ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(root.descriptor(), kResolutionsLockTimeout));
    const Ledger ledger(root);
    ASSIGN_OR_RETURN(std::string text, read_resolutions_file(root, signer.mode()));
    ASSIGN_OR_RETURN(const std::string head, ledger.head(kResolutionsHead));
    // Numbering on from the head keeps a cut visible after later lines.
    const std::int64_t seq = std::max(last_number(text, signer.public_key()), number_of(head, signer.public_key())) + 1;
    if (!text.empty() && !text.ends_with('\n')) {
        text += '\n';
    }
    text +=
        signer.sign(Claim::Resolutions, {{"seq", seq}, {"by", user_name(by)}, {"items", std::move(checked)}}) + "\n";
    if (text.size() > kMaxResolutionsBytes) {
        return fail("the resolutions would take more than {} MiB", kMaxResolutionsBytes >> 20U);
    }
    // Replaced whole, so that a crash cannot leave half a line.
    RETURN_IF_ERROR(root.replace(resolutions_file(signer.mode()), text, Durability::Synced));
    return ledger.put_head(kResolutionsHead, signer.sign(Claim::Resolutions, {{"seq", seq}}), Durability::Synced);
}

Result<bool> fetch_resolutions(const Directory& root, const SignerClient& signer) {
    ASSIGN_OR_RETURN(const FileLock lock, FileLock::acquire(root.descriptor(), kResolutionsLockTimeout));
    ASSIGN_OR_RETURN(const std::string theirs, signers_resolutions(signer));
    if (read_resolutions_file(root, Mode::System).value_or("") == theirs) {
        return false;
    }
    RETURN_IF_ERROR(root.replace(store::kSystemResolutionsFile, theirs, Durability::Synced));
    return true;
}

std::vector<Problem> check_resolutions(const Directory* root, Mode mode, const SignerClient* signer,
                                       const PinnedKey& key) {
    // The head first: a resolution that is added meanwhile must not look cut.
    Result<std::string> signed_last;
    if (signer != nullptr) {
        signed_last = signers_resolutions(*signer);
    } else if (root != nullptr && mode == Mode::Dev) {
        signed_last = Ledger(*root).head(kResolutionsHead);
    }
    const Result<std::string> text = root == nullptr ? std::string() : read_resolutions_file(*root, mode);
    if (!signed_last || !text) {
        return {{.kind = Fault::Unreadable, .message = (text ? signed_last : text).error().message}};
    }
    std::vector<Problem> problems;
    const std::string file = resolutions_file(mode);
    const std::int64_t last = check_resolution_lines(*text, file, key, problems);
    if (problems.empty() && last < last_number(*signed_last, key)) {
        problems.push_back(
            {.kind = Fault::CutTail,
             .message = fmt::format("{} was cut or deleted: signed resolutions are gone{}", file,
                                    signer != nullptr ? "; `aftertrace restore` brings them back" : "")});
    }
    return problems;
}

}  // namespace aftertrace::evidence
