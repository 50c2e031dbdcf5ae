#include "store/draft_redactor.h"

#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/word_list.h"
#include "clients/client.h"
#include "effects/effects.h"
#include "redact/file_kind.h"

namespace aftertrace::store {
namespace {

using record::Kind;

bool changes_files(const call::Request& request) {
    return request.kind == call::ToolKind::Edit || request.kind == call::ToolKind::Write;
}

/// Empty for a record that is about no call.
call::Request request_of(const record::Draft& draft) {
    const clients::Client& client = clients::client_named(draft.head.client);
    if (draft.head.tool.empty()) {
        return {};
    }
    if (draft.body.has("input")) {
        return client.request(draft.head.tool, draft.body);
    }
    return client.request(draft.head.tool, json::Object{{"input", draft.call_input}, {"cwd", draft.body["cwd"]}});
}

/// The command that would do what an MCP tool's argument asks for; empty if that is no code.
std::string as_script(std::string_view key, std::string_view value) {
    if (is_one_of(key, {"command", "cmd"})) {
        return std::string(value);
    }
    if (key == "sql") {
        return "psql -c " + shell_quote(value);
    }
    return is_one_of(key, {"function", "expression", "script", "code"}) ? "node -p " + shell_quote(value) : "";
}

redact::Provenance provenance_of(const record::Draft& draft, const call::Request& request, bool is_scanned) {
    const json::Value& body = draft.body;
    redact::Provenance provenance{
        .script = request.script ? request.script->text : "",
        .tool = request.mcp ? request.mcp->server + " " + request.mcp->tool : "",
        .files = draft.files,
        .input_shows_files = changes_files(request),
        .everything_shows_files = !draft.files.empty(),
        .is_prompt = draft.head.kind == Kind::Prompt,
        .has_random_word = is_scanned || !draft.files.empty() || redact::holds_random_word(body["input"]) ||
                           redact::holds_random_word(body["output"]) || redact::holds_random_word(body["text"]),
        .is_scanned = is_scanned};
    for (const call::NamedFile& file : request.files) {
        provenance.files.push_back(file.path);
    }
    if (!request.mcp) {
        return provenance;
    }
    for (const json::Member& argument : request.mcp->arguments.members()) {
        const std::string_view value = argument.value.string();
        if (is_one_of(argument.key, {"path", "file_path"}) && !value.empty()) {
            provenance.files.emplace_back(value);
            provenance.input_shows_files = true;
        }
        if (provenance.script.empty()) {
            provenance.script = as_script(argument.key, value);
        }
        if (is_one_of(argument.key, {"path", "name", "key", "field", "variable"}) && !contains(value, " ")) {
            provenance.tool.append(" ").append(file_name_of(value));
        }
    }
    return provenance;
}

}  // namespace

DraftRedactor::DraftRedactor(const Directory& store, redact::Redactor& redactor, Locations locations)
    : redactor_(redactor),
      locations_(std::move(locations)),
      file_secrets_(store, redactor),
      nearby_(redactor, file_secrets_, locations_.home) {}

/// Most calls hold no random word, and for those no file is looked at.
void DraftRedactor::learn_nearby(const record::Draft& draft, const call::Request& request,
                                 const redact::Provenance& provenance) {
    constexpr int kDepthAtStart = 2;
    nearby_.learn_environment();
    const std::string_view cwd = draft.body["cwd"].string();
    if (!cwd.starts_with('/')) {
        return;
    }
    if (!record::is_witnessed(draft.head.source)) {
        if (folders_learnt_.emplace(cwd).second) {
            nearby_.learn_all_files(cwd, 0);
        }
        return;
    }
    if (draft.head.kind == Kind::SessionStart || draft.head.kind == Kind::Prompt) {
        nearby_.learn_all_files(cwd, draft.head.kind == Kind::SessionStart ? kDepthAtStart : 0);
    } else if (provenance.has_random_word && draft.head.kind != Kind::Stop) {
        nearby_.learn_usual_files(cwd);
    }
    nearby_.learn_named_files(provenance.script, cwd);
    if (draft.head.kind == Kind::Call && request.kind == call::ToolKind::Edit && provenance.has_random_word) {
        for (const call::NamedFile& file : request.files) {
            nearby_.learn_edited_file(resolve_path(cwd, expand_home(file.path, locations_.home)));
        }
    }
}

std::string DraftRedactor::edited_lines(const record::Draft& draft, const call::Request& request,
                                        bool has_random_word) const {
    if (request.kind != call::ToolKind::Edit || request.files.size() != 1 || !record::is_witnessed(draft.head.source)) {
        return {};
    }
    const std::string& path = request.files.front().path;
    const bool is_settings = redact::kind_of_file(path) >= redact::FileKind::Config ||
                             contains_listed(file_name_of(path), "config|settings");
    if (!is_settings && !(has_random_word && draft.head.kind == Kind::Call)) {
        return {};
    }
    const std::string_view cwd = draft.body["cwd"].string();
    const json::Value& input = draft.body.has("input") ? draft.body["input"] : draft.call_input;
    const auto diffs = clients::client_named(draft.head.client).diffs(draft.head.tool, input, {}, cwd);
    return diffs.empty() ? ""
                         : NearbySecrets::edited_lines(resolve_path(cwd, expand_home(path, locations_.home)),
                                                       diffs.front().replacements);
}

bool DraftRedactor::is_sensitive(std::string_view path, std::string_view cwd) {
    if (!rules_) {
        rules_ = rules::RuleSet::load(locations_.config).value_or(rules::RuleSet::built_in());
    }
    const std::string whole = resolve_path(cwd, expand_home(path, locations_.home));
    return !rules_->sensitive_kind(whole, effects::roots_of(locations_, std::string(cwd))).empty();
}

ShownFiles DraftRedactor::files_shown(const record::Draft& draft, const call::Request& request, std::string cwd) const {
    ShownFiles shown{draft.files, std::move(cwd), !draft.files.empty()};
    const effects::Roots roots{.home = locations_.home};
    for (const effects::FileEffect& file : effects::effects_of({request, roots}).files) {
        if (file.action == effects::Action::Read || changes_files(request)) {
            shown.paths.emplace_back(file.path);
        }
    }
    return shown;
}

redact::Provenance DraftRedactor::get_ready(const record::Draft& draft, const call::Request& request,
                                            const std::string& cwd, bool is_scanned) {
    redact::Provenance provenance = provenance_of(draft, request, is_scanned);
    provenance.is_sensitive = [this, &cwd](std::string_view path) { return is_sensitive(path, cwd); };
    provenance.edited = edited_lines(draft, request, provenance.has_random_word);
    learn_nearby(draft, request, provenance);
    return provenance;
}

void DraftRedactor::note_sources(const redact::Redacted& body, const record::Draft& draft, const call::Request& request,
                                 const std::string& cwd) {
    if (!body.sightings().empty()) {
        if (draft.head.kind == Kind::Call) {
            file_secrets_.note_made_up(body.sightings());
        }
        file_secrets_.add_shown(body.sightings(), files_shown(draft, request, cwd));
    }
}

redact::Redacted DraftRedactor::redact(record::Draft& draft, bool is_scanned) {
    const std::string cwd(draft.body["cwd"].string());
    const call::Request request = request_of(draft);
    const redact::Provenance provenance = get_ready(draft, request, cwd, is_scanned);
    redact::Redacted body = redactor_.redact(std::move(draft.body), provenance);
    note_sources(body, draft, request, cwd);
    return body;
}

bool DraftRedactor::learn(record::Draft& draft) {
    const std::string cwd(draft.body["cwd"].string());
    const call::Request request = request_of(draft);
    const redact::Provenance provenance = get_ready(draft, request, cwd, false);
    const std::optional<redact::Redacted> body = redactor_.learn(std::move(draft.body), provenance);
    if (body) {
        note_sources(*body, draft, request, cwd);
    }
    return body.has_value();
}

void DraftRedactor::learn_file(const std::string& path, std::string_view text) {
    file_secrets_.add_file(path, redactor_.redact_file(path, without_byte_order_mark(text)));
}

record::SecretUse DraftRedactor::use_of(const redact::Sighting& sighting) const {
    record::SecretUse use{sighting, came_from_file(sighting.fingerprint)};
    if (use.from_file) {
        file_secrets_.describe(use.sighting);
    }
    return use;
}

}  // namespace aftertrace::store
