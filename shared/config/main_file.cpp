#include "config/main_file.h"

#include "config/toml.h"

namespace aftertrace::config {

std::string main_file_path(const Locations& locations) {
    return locations.config + "/config.toml";
}

Result<Node> load_main_file(const Locations& locations) {
    ASSIGN_OR_RETURN(Node root, load_toml(main_file_path(locations)));
    for (const Node& section : root.children) {
        if (section.type != Node::Type::Table) {
            return section.error("belongs under a section heading, such as [gate]");
        }
    }
    RETURN_IF_ERROR(root.allow_keys({"gate", "guard", "history", "redaction", "signer"}));
    return root;
}

}  // namespace aftertrace::config
