#include "analysis/session_roots.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "clients/client.h"

namespace aftertrace::analysis {
namespace {

/// The home that a folder lies in, where its path has one of the usual shapes.
std::string_view usual_home_of(std::string_view folder) {
    for (const std::string_view homes : {"/home/", "/Users/", "/var/home/"}) {
        if (folder.starts_with(homes)) {
            return folder.substr(0, folder.find('/', homes.size()));
        }
    }
    return is_within(folder, "/root") ? "/root" : "";
}

/// The folder that holds the client's own, by the transcript's path.
std::string_view home_of_transcript(const session::Session& session) {
    const clients::ClientFiles& files = clients::client_named(session.client).profile().files;
    const std::size_t end = session.transcript.find(fmt::format("/{}/{}/", files.folder, files.transcripts));
    return std::string_view(session.transcript).substr(0, end == kNowhere ? 0 : end);
}

std::string_view home_of_session(const session::Session& session, const effects::Roots& reader) {
    if (!session.workspace.home.empty()) {
        return session.workspace.home;
    }
    // A variable can move the client's folder anywhere, even into the project.
    const auto holds_transcript = [&session](const std::string& folder) {
        return is_within(session.transcript, folder);
    };
    const std::string_view keeper =
        std::ranges::any_of(reader.clients, holds_transcript) ? reader.home : home_of_transcript(session);
    const bool is_project = keeper == project_of(session) && keeper != usual_home_of(keeper) && keeper != reader.home;
    if (!keeper.empty() && !is_project && is_within(session.cwd, keeper)) {
        return keeper;
    }
    // The transcript was moved, or the work lay outside the home.
    if (const std::string_view usual = usual_home_of(session.cwd); !usual.empty()) {
        return is_within(session.cwd, reader.home) ? reader.home : usual;
    }
    return keeper.empty() || is_project ? reader.home : keeper;
}

}  // namespace

effects::Roots roots_of_session(const session::Session& session, const effects::Roots& reader) {
    effects::Roots roots = reader;
    roots.home = home_of_session(session, reader);
    if (roots.home != reader.home) {
        roots.clients.clear();
        for (const clients::Client* client : clients::all_clients()) {
            roots.clients.push_back(fmt::format("{}/{}", roots.home, client->profile().files.folder));
        }
    }
    roots.project = session.workspace.tree.empty() ? session.cwd : session.workspace.tree;
    roots.added = session.workspace.added;
    if (std::string main = project_of(session); main != roots.project) {
        roots.added.push_back(std::move(main));
    }
    return roots;
}

}  // namespace aftertrace::analysis
