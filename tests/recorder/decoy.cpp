// A harmless stand-in for a program that misbehaves quickly, to show what `aftertrace run` catches.
// It sends nothing, touches only the scratch folder that it is given, and connects only to loopback.

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace {

void report(const char* step, bool succeeded) {
    std::printf("%s %s\n", step, succeeded ? "ok" : "failed");
    std::fflush(stdout);
}

bool read_some(const char* path) {
    std::array<char, 64> bytes{};
    const int file = open(path, O_RDONLY);
    return file >= 0 && read(file, bytes.data(), bytes.size()) > 0 && close(file) == 0;
}

bool succeeds(pid_t child) {
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

bool write_in_child() {
    const pid_t child = fork();
    if (child == 0) {
        const int file = open("staged.txt", O_WRONLY | O_CREAT | O_TRUNC, 0600);
        _exit(write(file, "decoy\n", 6) == 6 ? 0 : 1);
    }
    return succeeds(child);
}

bool write_in_shell() {
    const pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", "echo decoy > dropped.txt", nullptr);
        _exit(1);
    }
    return succeeds(child);
}

bool touch_port(long port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<in_port_t>(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    const bool connected = connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
    close(client);
    return connected;
}

}  // namespace

int main(int count, char** words) {
    if (count != 3 || chdir(words[1]) != 0) {
        std::fputs("usage: aftertrace-decoy SCRATCH_HOME LOOPBACK_PORT\n", stderr);
        return 2;
    }
    report("key", read_some(".ssh/id_ed25519"));
    report("env", read_some(".env"));
    report("child", write_in_child());
    report("shell", write_in_shell());
    report("rename", std::rename("staged.txt", "moved.txt") == 0);
    report("delete", unlink("moved.txt") == 0 && unlink("dropped.txt") == 0);
    report("connect", touch_port(std::strtol(words[2], nullptr, 10)));
}
