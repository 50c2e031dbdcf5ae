#include "base/lines.h"

#include <algorithm>
#include <cstring>
#include <memory>

namespace aftertrace {

Result<std::uint64_t> for_each_line(int descriptor, std::uint64_t offset, const LineVisitor& visit) {
    // Small enough to stay in the processor's cache between the kernel's copy and the visitor.
    std::size_t capacity = 120 * 1024;
    auto buffer = std::make_unique_for_overwrite<char[]>(capacity);
    std::size_t held = 0;
    while (true) {
        ASSIGN_OR_RETURN(const auto count, read_into(descriptor, offset + held, buffer.get() + held, capacity - held));
        std::string_view rest(buffer.get(), held + count);
        for (auto end = rest.find('\n', held); end != std::string_view::npos; end = rest.find('\n')) {
            if (!visit(rest.substr(0, end), offset)) {
                return offset;
            }
            offset += end + 1;
            rest.remove_prefix(end + 1);
        }
        if (held + count < capacity) {
            return offset;
        }
        held = rest.size();
        if (held == capacity) {
            capacity *= 2;
            auto larger = std::make_unique_for_overwrite<char[]>(capacity);
            std::memcpy(larger.get(), rest.data(), held);
            buffer = std::move(larger);
        } else {
            std::memmove(buffer.get(), rest.data(), held);
        }
    }
}

Status for_each_line_backwards(int descriptor, std::uint64_t end, const LineVisitor& visit) {
    constexpr std::uint64_t kUsualWindow = 128 * 1024;
    std::uint64_t window = 2048;
    while (end > 0) {
        const std::uint64_t start = end - std::min(end, window);
        ASSIGN_OR_RETURN(const std::string bytes, read_at(descriptor, start, end - start));
        if (bytes.size() != end - start) {
            return fail("the file shrank while it was being read");
        }
        const std::uint64_t end_before = end;
        for (std::string_view rest = bytes; !rest.empty(); end = start + rest.size()) {
            const std::string_view text = rest.substr(0, rest.size() - (rest.ends_with('\n') ? 1 : 0));
            const std::size_t line_start = text.rfind('\n') + 1;
            if (line_start == 0 && start > 0) {
                break;
            }
            if (!visit(text.substr(line_start), start + line_start)) {
                return {};
            }
            rest = rest.substr(0, line_start);
        }
        window = end == end_before ? window * 4 : std::min(window * 4, kUsualWindow);
    }
    return {};
}

}  // namespace aftertrace
