#pragma once

#include <cstdint>

namespace aftertrace::redact {

enum class Argument : std::uint8_t {
    Joined,        ///< -pVALUE only: with a space, the next word is something else
    Whole,         ///< -p VALUE, -pVALUE or -p=VALUE
    AfterColon,    ///< -u user:VALUE
    AfterComma,    ///< -u user,VALUE
    AfterPercent,  ///< -U user%VALUE
    Cookies,
};

/// A flag that takes a secret in some programs only. Flags such as --password need no row: their name is enough.
struct CommandFlag {
    char programs[96];    ///< parted by '|'
    char subcommand[16];  ///< a word that must come before the flag, if any
    char flags[40];
    Argument argument;
};

inline constexpr CommandFlag kCommands[] = {
    {"mysql|mariadb|mycli|7za|7z |unrar|rar a", "", "-p", Argument::Joined},
    {"sshpass|mongo|ncftp|wmic|useradd|usermod|crackmapexec|evil-winrm|cqlsh|cypher-shell", "", "-p", Argument::Whole},
    {"docker|podman|buildah|skopeo|nerdctl|helm|oras|crane|az |oc |cf |argocd", "login", "-p", Argument::Whole},
    {"twine", "upload", "-p", Argument::Whole},
    {"security add-|security unlock-|security create-|security import", "", "-w|-p|-P", Argument::Whole},
    {"redis-cli|redis-benchmark|valkey-cli|keydb-cli", "", "-a|AUTH|auth", Argument::Whole},
    {"sqlcmd|bcp |osql|isql|mosquitto_|ipmitool|zip |unzip", "", "-P", Argument::Whole},
    {"ldapsearch|ldapadd|ldapmodify|ldapdelete|ldappasswd|ldapwhoami", "", "-w", Argument::Whole},
    {"ssh-keygen", "", "-N|-P", Argument::Whole},
    {"openssl", "enc", "-k|-K", Argument::Whole},
    {"snmpwalk|snmpget|snmpset", "", "-c|-A|-X", Argument::Whole},
    {"nuget", "push", "-k", Argument::Whole},
    {"doctl|vercel", "", "-t", Argument::Whole},
    {"gh secret", "set", "-b|--body", Argument::Whole},
    {"secretsmanager", "", "--secret-string", Argument::Whole},
    {"keyvault", "secret", "--value", Argument::Whole},
    {"curl", "", "-u|--user|-U|--proxy-user", Argument::AfterColon},
    {"http |https |httpie|xh ", "", "-a|--auth", Argument::AfterColon},
    {"curl", "", "-b", Argument::Cookies},
    {"lftp", "", "-u", Argument::AfterComma},
    {"xfreerdp", "", "/p:|/gp:", Argument::Joined},
    {"smbclient|rpcclient|smbget|smbcacls|samba-tool|net ads |net rpc ", "", "-U|--user", Argument::AfterPercent},
};

}  // namespace aftertrace::redact
