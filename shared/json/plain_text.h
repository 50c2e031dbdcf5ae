#pragma once

#include "base/byte_block.h"

// Most of a record is long strings, and most of those is ASCII that JSON spells as it is.
namespace aftertrace::json {

/// Takes one signed byte, or a vector of them.
template <class Bytes>
auto is_special(Bytes bytes) {
    return (bytes < ' ') | (bytes == '"') | (bytes == '\\') | (bytes == 0x7F);
}

/// Reads kBlockBytes bytes, and says how many come before the first special one.
inline std::size_t plain_in_block(const char* bytes) {
    return find_in_block<SignedBlock, is_special<SignedBlock>>(bytes);
}

}  // namespace aftertrace::json
