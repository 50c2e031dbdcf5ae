#pragma once

#include "base/word_list.h"

namespace aftertrace::shell {

using aftertrace::any_word;
using aftertrace::has_word;
using aftertrace::NameIndex;
using aftertrace::take_word;

}  // namespace aftertrace::shell
