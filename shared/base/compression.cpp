#include "base/compression.h"

#include <zstd.h>

#include <memory>
#include <new>

namespace aftertrace {

std::string compressed(std::string_view bytes, Effort effort) {
    const std::size_t room = ZSTD_compressBound(bytes.size());
    const auto frame = std::make_unique_for_overwrite<char[]>(room);
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    const int level = effort == Effort::Usual ? 3 : -8;
    const std::size_t size =
        context ? ZSTD_compressCCtx(context.get(), frame.get(), room, bytes.data(), bytes.size(), level) : 0;
    // With that much room, only memory can run out.
    if (!context || ZSTD_isError(size) != 0) {
        throw std::bad_alloc();
    }
    return {frame.get(), size};
}

std::optional<std::string> decompressed(std::string_view frame, std::size_t max_bytes) {
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size >= ZSTD_CONTENTSIZE_ERROR || size > max_bytes) {
        return std::nullopt;
    }
    std::string bytes(size, '\0');
    // Making one takes a third as long as unpacking a session's cache.
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context ||
        ZSTD_decompressDCtx(context.get(), bytes.data(), bytes.size(), frame.data(), frame.size()) != size) {
        return std::nullopt;
    }
    return bytes;
}

}  // namespace aftertrace
