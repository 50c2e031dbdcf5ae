#include "library/archive.h"

#include <algorithm>
#include <cstring>

#include "base/compression.h"

namespace aftertrace::library {
namespace {

/// Blocks keep memory flat however large the cache, and each has a checksum, so damage is seen before it is used.
constexpr std::size_t kBlockSize = 96 * 1024;

struct BlockHeader {
    std::uint64_t size = 0;
    std::uint64_t checksum = 0;
};

/// What a SharedText begins with. The first two are followed by the text.
constexpr std::uint64_t kLoneText = 0;
constexpr std::uint64_t kFirstCopy = 1;
constexpr std::uint64_t kFirstRepeat = 2;

}  // namespace

void ArchiveWriter::put(const SharedText& text) {
    if (!text.has_copies()) {
        put_number(kLoneText);
    } else if (const auto [known, is_new] = shared_texts_.try_emplace(text.view().data(), shared_texts_.size());
               is_new) {
        put_number(kFirstCopy);
    } else {
        put_number(kFirstRepeat + known->second);
        return;
    }
    put_number(text.view().size());
    put_bytes(text);
}

/// The leading ones of its first byte count the bytes that follow, so reading it takes no loop.
void ArchiveWriter::put_number(std::uint64_t number) {
    static_assert(std::endian::native == std::endian::little);
    if (number < 0x80) {
        block_ += static_cast<char>(number);
    } else {
        const unsigned more = std::min<unsigned>(static_cast<unsigned>(std::bit_width(number) - 1) / 7, sizeof number);
        const std::uint64_t high = more == sizeof number ? number : number >> (7 - more);
        block_ += static_cast<char>(0xFF00U >> more | (number & 0x7FU >> more));
        block_.append(reinterpret_cast<const char*>(&high), more);
    }
    if (block_.size() >= kBlockSize) {
        flush_block();
    }
}

void ArchiveWriter::put_bytes(std::string_view bytes) {
    for (; bytes.size() > kBlockSize; bytes.remove_prefix(kBlockSize)) {
        block_ += bytes.substr(0, kBlockSize);
        flush_block();
    }
    block_ += bytes;
}

void ArchiveWriter::flush_block() {
    if (packing_ == Packing::Compressed) {
        block_ = compressed(block_, Effort::Usual);
    }
    const BlockHeader header{block_.size(), std::hash<std::string>()(block_)};
    block_.insert(0, reinterpret_cast<const char*>(&header), sizeof header);
    if (status_) {
        status_ = write_all(descriptor_, block_);
    }
    block_.clear();
}

Status ArchiveWriter::finish() {
    flush_block();
    return status_;
}

std::uint64_t ArchiveReader::get_long_number() {
    // The writer never parts a number between blocks.
    if (rest_.empty() && !next_block()) {
        return 0;
    }
    const auto first = static_cast<std::uint8_t>(rest_[0]);
    const auto more = static_cast<unsigned>(std::countl_one(first));
    std::uint64_t high = 0;
    // A fixed length is one instruction.
    if (rest_.size() > sizeof high) {
        std::memcpy(&high, rest_.data() + 1, sizeof high);
    } else {
        std::memcpy(&high, rest_.data() + 1, rest_.size() - 1);
    }
    rest_.remove_prefix(std::min<std::size_t>(1 + more, rest_.size()));
    return more == sizeof high ? high : (high & ((1ULL << 8 * more) - 1)) << (7 - more) | (first & 0x7FU >> more);
}

void ArchiveReader::get_bytes(std::uint64_t length, std::string& bytes) {
    if (length <= rest_.size()) {
        // Quicker than assign(), which allows for overlap and grows in steps.
        bytes = std::string(rest_.data(), length);
        rest_.remove_prefix(length);
        return;
    }
    bytes.clear();
    while (bytes.size() < length && (!rest_.empty() || next_block())) {
        const std::string_view part = rest_.substr(0, length - bytes.size());
        bytes += part;
        rest_.remove_prefix(part.size());
    }
}

void ArchiveReader::get(SharedText& text) {
    const std::uint64_t tag = get_number();
    if (tag >= kFirstRepeat) {
        sound_ = sound_ && tag - kFirstRepeat < shared_texts_.size();
        text = sound_ ? shared_texts_[tag - kFirstRepeat] : SharedText();
        return;
    }
    if (const std::uint64_t length = get_number(); length <= rest_.size()) {
        text = rest_.substr(0, length);
        rest_.remove_prefix(length);
    } else {
        std::string bytes;
        get_bytes(length, bytes);
        text = bytes;
    }
    if (tag == kFirstCopy) {
        shared_texts_.push_back(text);
    }
}

bool ArchiveReader::next_block() {
    BlockHeader header;
    const std::string header_bytes = sound_ ? read_at(descriptor_, offset_, sizeof header).value_or("") : "";
    std::memcpy(static_cast<void*>(&header), header_bytes.data(), header_bytes.size());
    sound_ = header.size > 0 && header.size <= 3 * kBlockSize;
    block_ = sound_ ? read_at(descriptor_, offset_ + sizeof header, header.size).value_or("") : "";
    sound_ = sound_ && block_.size() == header.size && std::hash<std::string>()(block_) == header.checksum;
    if (sound_ && packing_ == Packing::Compressed) {
        block_ = decompressed(block_, 3 * kBlockSize).value_or("");
        sound_ = !block_.empty();
    }
    offset_ += sizeof header + header.size;
    rest_ = sound_ ? block_ : std::string_view();
    return sound_;
}

}  // namespace aftertrace::library
