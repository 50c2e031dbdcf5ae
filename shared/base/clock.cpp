#include "base/clock.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>

#include "base/clock_shift.h"

namespace aftertrace {
namespace {

constexpr Millis kLastWritableMoment = 253'402'300'799'999;  // RFC 3339 has four-digit years

constinit Millis clock_shift = 0;

Millis read_clock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * kSecond + time.tv_nsec / 1'000'000;
}

/// -1 unless all `count` characters at `position` are digits.
int digits(std::string_view text, std::size_t position, std::size_t count) {
    if (position + count > text.size()) {
        return -1;
    }
    int value = 0;
    for (const char digit : text.substr(position, count)) {
        if (digit < '0' || digit > '9') {
            return -1;
        }
        value = value * 10 + (digit - '0');
    }
    return value;
}

std::optional<Millis> zone_offset(std::string_view zone) {
    if (zone == "Z" || zone == "z") {
        return 0;
    }
    if (zone.size() != 6 || (zone[0] != '+' && zone[0] != '-') || zone[3] != ':') {
        return std::nullopt;
    }
    const int hours = digits(zone, 1, 2);
    const int minutes = digits(zone, 4, 2);
    if (hours < 0 || minutes < 0) {
        return std::nullopt;
    }
    return (hours * kHour + minutes * kMinute) * (zone[0] == '-' ? -1 : 1);
}

std::tm local_fields(Millis moment) {
    const std::time_t seconds = moment / kSecond;
    std::tm fields{};
    localtime_r(&seconds, &fields);
    return fields;
}

}  // namespace

Millis now() {
    return read_clock(CLOCK_REALTIME) + clock_shift;
}

void shift_clock_to(Millis moment) {
    clock_shift = moment - read_clock(CLOCK_REALTIME);
}

Millis steady_now() {
    return read_clock(CLOCK_MONOTONIC);
}

void sleep_for(Millis duration) {
    const timespec time{duration / kSecond, duration % kSecond * 1'000'000};
    nanosleep(&time, nullptr);
}

std::string to_rfc3339(Millis moment) {
    // gmtime would load the time zone database, which the hook cannot afford.
    moment = std::clamp<Millis>(moment, 0, kLastWritableMoment);
    const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{moment / kDay}}};
    std::string text = "0000-00-00T00:00:00.000Z";
    const auto put = [&text](std::size_t last, Millis value) {
        for (; value > 0; value /= 10) {
            text[last--] = static_cast<char>('0' + value % 10);
        }
    };
    put(3, static_cast<int>(date.year()));
    put(6, static_cast<unsigned>(date.month()));
    put(9, static_cast<unsigned>(date.day()));
    put(12, moment % kDay / kHour);
    put(15, moment % kHour / kMinute);
    put(18, moment % kMinute / kSecond);
    put(22, moment % kSecond);
    return text;
}

std::optional<Millis> parse_rfc3339(std::string_view text) {
    if (text.size() < 20 || text[4] != '-' || text[7] != '-' || text[13] != ':' || text[16] != ':') {
        return std::nullopt;
    }
    const std::array fields{digits(text, 0, 4),  digits(text, 5, 2),  digits(text, 8, 2),
                            digits(text, 11, 2), digits(text, 14, 2), digits(text, 17, 2)};
    const auto [year, month, day, hour, minute, second] = fields;
    const std::chrono::year_month_day date{std::chrono::year{year}, std::chrono::month{static_cast<unsigned>(month)},
                                           std::chrono::day{static_cast<unsigned>(day)}};
    if (*std::min_element(fields.begin(), fields.end()) < 0 || !date.ok() || hour > 23 || minute > 59 || second > 60) {
        return std::nullopt;
    }
    std::size_t position = 19;
    Millis fraction = 0;
    if (text[position] == '.') {
        for (Millis weight = 100; digits(text, ++position, 1) >= 0; weight /= 10) {
            fraction += weight * digits(text, position, 1);
        }
    }
    const auto offset = zone_offset(text.substr(position));
    if (!offset) {
        return std::nullopt;
    }
    return std::chrono::sys_days{date}.time_since_epoch().count() * kDay + hour * kHour + minute * kMinute +
           second * kSecond + fraction - *offset;
}

std::string format_local(Millis moment, const char* pattern) {
    const std::tm fields = local_fields(moment);
    std::array<char, 96> text{};
    return {text.data(), std::strftime(text.data(), text.size(), pattern, &fields)};
}

Millis start_of_local_day(Millis moment, int days_later) {
    std::tm fields = local_fields(moment);
    fields.tm_hour = fields.tm_min = fields.tm_sec = 0;
    fields.tm_mday += days_later;
    fields.tm_isdst = -1;
    return std::mktime(&fields) * kSecond;
}

}  // namespace aftertrace
