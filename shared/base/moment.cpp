#include "base/moment.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_names.h"
#include "base/text.h"

namespace aftertrace {
namespace {

constexpr auto kMonths = names("january", "february", "march", "april", "may", "june", "july", "august", "september",
                               "october", "november", "december");
constexpr auto kWeekdays = names("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday");
constexpr int kFirstYear = 1970;
constexpr int kLastYear = 9999;
constexpr int kYearsBetweenLeapDays = 8;

struct Unit {
    std::string_view name;
    std::string_view shortest;
    Millis length;
};
constexpr std::array kUnits{
    Unit{"seconds", "s", kSecond},   Unit{"secs", "secs", kSecond}, Unit{"minutes", "m", kMinute},
    Unit{"mins", "mins", kMinute},   Unit{"hours", "h", kHour},     Unit{"hrs", "hr", kHour},
    Unit{"days", "d", kDay},         Unit{"weeks", "w", 7 * kDay},  Unit{"wks", "wk", 7 * kDay},
    Unit{"months", "mo", 30 * kDay}, Unit{"years", "y", 365 * kDay}};

/// Takes what it recognises off the front of lower-case text.
class Cursor {
public:
    explicit Cursor(std::string_view text) : rest_(text) {}

    bool done() const { return rest_.empty(); }
    bool take(std::string_view start) {
        const bool there = rest_.starts_with(start);
        rest_.remove_prefix(there ? start.size() : 0);
        return there;
    }
    std::string_view take_any(std::string_view letters) {
        const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(letters));
        rest_.remove_prefix(taken.size());
        return taken;
    }
    std::string_view digits() { return take_any("0123456789"); }
    std::string_view word() { return take_any("abcdefghijklmnopqrstuvwxyz"); }
    void skip_spaces() { take_any(" \t,"); }

private:
    std::string_view rest_;
};

/// -1 unless it is a number of at most four digits.
int small_number(std::string_view digits) {
    return digits.size() > 4 ? -1 : static_cast<int>(parse_integer(digits).value_or(-1));
}

/// 2h, 1h30m, "3 days ago", "an hour ago", "last week"
std::optional<Millis> parse_age(std::string_view text, Millis now) {
    Cursor cursor(text.ends_with(" ago") ? text.substr(0, text.size() - 4) : text);
    double age = 0;
    do {
        const bool one = cursor.take("a ") || cursor.take("an ") || cursor.take("last ");
        const auto count = one ? 1.0 : parse_number(cursor.take_any("0123456789."));
        cursor.skip_spaces();
        const std::string_view word = cursor.word();
        const auto* unit = std::find_if(kUnits.begin(), kUnits.end(), [word](const Unit& candidate) {
            return candidate.name.starts_with(word) && word.starts_with(candidate.shortest);
        });
        if (!count || unit == kUnits.end()) {
            return std::nullopt;
        }
        age += *count * static_cast<double>(unit->length);
        cursor.skip_spaces();
    } while (!cursor.done());
    return now - static_cast<Millis>(std::min(age, static_cast<double>(now)));
}

struct TimeOfDay {
    Millis since_midnight = 0;
    Millis precision = kMinute;
    std::optional<Millis> zone;
};

std::optional<Millis> take_zone(Cursor& cursor) {
    if (cursor.take("z") || cursor.take("utc") || cursor.take("gmt")) {
        return 0;
    }
    Cursor ahead = cursor;
    const bool is_east = ahead.take("+");
    const bool is_west = !is_east && ahead.take("-");
    const int sign = static_cast<int>(is_east) - static_cast<int>(is_west);
    const std::string digits = replace_all(ahead.take_any("0123456789:"), ":", "");
    if (sign == 0 || (digits.size() != 2 && digits.size() != 4)) {
        return std::nullopt;
    }
    cursor = ahead;
    return sign * (small_number(digits.substr(0, 2)) * kHour + std::max(0, small_number(digits.substr(2))) * kMinute);
}

/// 14:32, 14:32:05.120, 2pm, "2:32 pm", with or without a zone
std::optional<TimeOfDay> take_time(Cursor& cursor) {
    Cursor ahead = cursor;
    int hour = small_number(ahead.digits());
    TimeOfDay time{.precision = kHour};
    for (const Millis unit : {kMinute, kSecond}) {
        if (ahead.take(":")) {
            const std::string_view digits = ahead.digits();
            if (digits.size() != 2 || digits[0] > '5') {
                return std::nullopt;
            }
            time.since_midnight += small_number(digits) * unit;
            time.precision = unit;
        }
    }
    if (time.precision == kSecond && ahead.take(".")) {
        time.since_midnight += small_number(std::string(ahead.digits()).append("000").substr(0, 3));
        time.precision = 1;
    }
    ahead.skip_spaces();
    const bool afternoon = ahead.take("pm");
    if (afternoon || ahead.take("am")) {
        const int from_midnight = hour % 12 + (afternoon ? 12 : 0);
        hour = hour < 1 || hour > 12 ? -1 : from_midnight;
    } else if (time.precision == kHour) {
        return std::nullopt;
    }
    if (hour < 0 || hour > 23) {
        return std::nullopt;
    }
    ahead.skip_spaces();
    time.since_midnight += hour * kHour;
    time.zone = take_zone(ahead);
    cursor = ahead;
    return time;
}

/// The pieces of a date and time, in whatever order they came.
struct Pieces {
    std::optional<TimeOfDay> time;
    std::vector<std::string_view> numbers;
    int month = 0;  ///< when given by name
    int weekday = -1;
    int days_back = -1;
    bool not_today = false;  ///< "last friday"
};

template <std::size_t Size>
int position_of(std::string_view word, const std::array<std::string_view, Size>& full_names) {
    const auto* found = std::find_if(full_names.begin(), full_names.end(),
                                     [word](std::string_view name) { return name.starts_with(word); });
    return word.size() < 3 || found == full_names.end() ? -1 : static_cast<int>(found - full_names.begin());
}

bool add_word(Pieces& pieces, std::string_view word) {
    if (const int month = position_of(word, kMonths); month >= 0 && pieces.month == 0) {
        pieces.month = month + 1;
    } else if (const int weekday = position_of(word, kWeekdays); weekday >= 0 && pieces.weekday < 0) {
        pieces.weekday = weekday;
    } else if (is_one_of(word, {"today", "yesterday"}) && pieces.days_back < 0) {
        pieces.days_back = word == "today" ? 0 : 1;
    } else if (is_one_of(word, {"noon", "midnight"}) && !pieces.time) {
        pieces.time = TimeOfDay{.since_midnight = word == "noon" ? 12 * kHour : 0};
    } else if (word == "last") {
        pieces.not_today = true;
    } else {
        return is_one_of(word, {"at", "of", "t", "st", "nd", "rd", "th"});
    }
    return true;
}

std::optional<Pieces> pieces_of(std::string_view text) {
    Pieces pieces;
    for (Cursor cursor(text); !cursor.done(); cursor.take_any(" \t,-/.")) {
        if (const auto time = pieces.time ? std::nullopt : take_time(cursor)) {
            pieces.time = time;
        } else if (const std::string_view digits = cursor.digits(); digits.size() == 8) {
            pieces.numbers.insert(pieces.numbers.end(), {digits.substr(0, 4), digits.substr(4, 2), digits.substr(6)});
        } else if (!digits.empty()) {
            pieces.numbers.push_back(digits);
        } else if (!add_word(pieces, cursor.word())) {
            return std::nullopt;
        }
    }
    return pieces;
}

struct Date {
    int year = 0;  ///< 0 when it was left out
    int month = 0;
    int day = 0;  ///< 0 for the whole month

    std::chrono::year_month_day first_day() const { return std::chrono::year{year} / month / std::max(day, 1); }
    bool exists() const {
        return year >= kFirstYear && year <= kLastYear && month >= 1 && month <= 12 && day >= 0 && day <= 31 &&
               first_day().ok();
    }
};

Date local_date(Millis moment) {
    return {small_number(format_local(moment, "%Y")), small_number(format_local(moment, "%m")),
            small_number(format_local(moment, "%d"))};
}

Millis moment_of(const Date& date, const TimeOfDay& time = {}) {
    if (time.zone) {
        return std::chrono::sys_days{date.first_day()}.time_since_epoch().count() * kDay + time.since_midnight -
               *time.zone;
    }
    std::tm fields{};
    fields.tm_year = date.year - 1900;
    fields.tm_mon = date.month - 1;
    fields.tm_mday = std::max(date.day, 1);
    fields.tm_hour = static_cast<int>(time.since_midnight / kHour);
    fields.tm_isdst = -1;
    return std::mktime(&fields) * kSecond + time.since_midnight % kHour;
}

Failure unreadable(std::string_view text) {
    return fail("cannot read \"{}\" as a time; try 2h, 90d, yesterday, 14:32, 2026-03-01 or \"1 Mar 2026 14:32\"",
                text);
}

Result<Date> written_date(const Pieces& pieces, std::string_view text) {
    Date date{.month = pieces.month};
    std::vector<int> rest;
    for (const std::string_view number : pieces.numbers) {
        if (number.size() == 4 && date.year == 0 && small_number(number) > 0) {
            date.year = small_number(number);
        } else {
            rest.push_back(small_number(number) > 0 ? small_number(number) : -1);
        }
    }
    const bool year_first = !pieces.numbers.empty() && pieces.numbers[0].size() == 4;
    if (date.month == 0 && !year_first && rest.size() == 2) {
        if (rest[0] <= 12 && rest[1] <= 12 && rest[0] != rest[1] && std::min(rest[0], rest[1]) > 0) {
            return fail("\"{0}\" could be two dates; write {1}-{2:02}-{3:02} or {1}-{3:02}-{2:02}", text,
                        date.year == 0 ? "YYYY" : std::to_string(date.year), rest[0], rest[1]);
        }
        std::sort(rest.begin(), rest.end());
    }
    if (date.month == 0 && (rest.size() == 2 || (year_first && !rest.empty()))) {
        date.month = rest[0];
        rest.erase(rest.begin());
    }
    if (date.month == 0 || rest.size() > 1 || pieces.days_back >= 0 || (rest.empty() && pieces.time)) {
        return unreadable(text);
    }
    date.day = rest.empty() ? 0 : rest[0];
    return date;
}

Result<Date> date_of(const Pieces& pieces, std::string_view text, Millis now) {
    if (pieces.month != 0 || !pieces.numbers.empty()) {
        ASSIGN_OR_RETURN(Date date, written_date(pieces, text));
        if (date.year == 0) {
            date.year = local_date(now).year;
            for (int tries = 0; tries < kYearsBetweenLeapDays && (!date.exists() || moment_of(date) > now); ++tries) {
                --date.year;
            }
        }
        return date.exists() ? Result<Date>(date) : fail("there is no such date as \"{}\"", text);
    }
    int days_back = pieces.days_back;
    if (days_back < 0 && pieces.weekday >= 0) {
        days_back = (small_number(format_local(now, "%w")) - pieces.weekday + 7) % 7;
        days_back = days_back == 0 && pieces.not_today ? 7 : days_back;
    } else if (days_back < 0 && pieces.time) {
        days_back = moment_of(local_date(now), *pieces.time) > now ? 1 : 0;
    }
    return days_back < 0 ? Result<Date>(unreadable(text)) : local_date(start_of_local_day(now, -days_back));
}

}  // namespace

Result<Millis> parse_moment(std::string_view text, Millis now, Edge edge) {
    const std::string lower = to_lower(trim(text));
    // Some tools read it as months, and `prune` must not take that for minutes.
    if (trim(text).ends_with('M') && lower.size() > 1 && is_digit(lower[lower.size() - 2])) {
        return fail("\"{0}M\" could be minutes or months; write {0}m or {0}mo", lower.substr(0, lower.size() - 1));
    }
    if (const auto moment = lower == "now" ? now : parse_age(lower, now)) {
        return *moment;
    }
    const auto pieces = pieces_of(lower);
    if (!pieces) {
        return unreadable(text);
    }
    ASSIGN_OR_RETURN(Date date, date_of(*pieces, text, now));
    const int past_the_end = edge == Edge::End ? 1 : 0;
    if (pieces->time) {
        return moment_of(date, *pieces->time) + past_the_end * pieces->time->precision;
    }
    (date.day == 0 ? date.month : date.day) += past_the_end;  // mktime carries it over
    return moment_of(date);
}

Result<Millis> parse_range_end(std::string_view text, Millis now, Millis since) {
    ASSIGN_OR_RETURN(Millis end, parse_moment(text, now, Edge::End));
    const std::string lower = to_lower(trim(text));
    if (const auto pieces = pieces_of(lower); end <= since && pieces && pieces->days_back < 0) {
        Millis recurs_after = pieces->weekday >= 0 ? 7 * kDay : kDay;
        if (pieces->month != 0 || !pieces->numbers.empty()) {
            recurs_after = 366 * kDay;
        }
        end = parse_moment(text, now + recurs_after, Edge::End).value_or(end);
    }
    if (end <= since) {
        return fail("the range ends (\"{}\") before it starts ({})", text, format_local(since, "%Y-%m-%d %H:%M"));
    }
    return end;
}

}  // namespace aftertrace
