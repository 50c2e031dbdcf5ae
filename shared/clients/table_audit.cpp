#include "clients/table_audit.h"

#include "base/text.h"

namespace aftertrace::clients {
namespace {

struct TableContext : SettingsContext {
    const AuditTable* table = nullptr;
};

bool has_entries(const TableContext& context) {
    return !context.hooks.empty();
}

constexpr Check<TableContext> kEntryChecks[] = {
    {"settings-files", nullptr,
     [](const TableContext& context) { return check_invalid_files(context.settings, context.table->invalid_file); },
     "The settings files are valid"},
    {"hooks-installed", nullptr,
     [](const TableContext& context) {
         const auto events = split(context.table->events, ' ');
         return check_events(context, events, events);
     },
     "Every event is recorded"},
    {"hook-program", has_entries, [](const TableContext& context) { return check_programs(context); },
     "The hooks run this program"},
    {"hook-environment", has_entries, [](const TableContext& context) { return check_store(context); },
     "The hooks record into this store"},
    {"guard", has_entries,
     [](const TableContext& context) { return check_guard_entry(context, context.table->usual_timeout); },
     "The guard is on, and answers before its hook times out"},
    {.applies = has_entries,
     .run = [](const TableContext& context) { return run_checks<SettingsContext>(context.table->recording, context); }},
};

class TableAudit final : public Audit {
public:
    explicit TableAudit(TableContext context) : context_(std::move(context)) {}

    CheckResults check_recording() const override { return run_checks<TableContext>(kEntryChecks, context_); }
    CheckResults check_confinement() const override {
        return run_checks<SettingsContext>(context_.table->confinement, context_);
    }
    CheckResults check_retention(std::size_t count) const override {
        return context_.table->retention(context_, count);
    }
    CheckResults check_reach(const std::string& path, std::string_view what, Access access) const override {
        return context_.table->reach(context_, path, what, access);
    }
    std::string hooks_file() const override { return context_.hooks_file(); }
    json::Value confinement() const override { return context_.table->confinement_values(context_.settings); }

private:
    TableContext context_;
};

}  // namespace

CheckResult SettingsContext::finding(Grade verdict, std::string_view key, std::string_view problem,
                                     std::string fix) const {
    return about(verdict, settings.file_for(key, own_settings), key, problem, std::move(fix));
}

std::unique_ptr<Audit> make_audit(const AuditTable& table, SettingsContext context) {
    return std::make_unique<TableAudit>(TableContext{std::move(context), &table});
}

}  // namespace aftertrace::clients
