// What keeps a class out of memory, against the plain containers that it stands for.
#include "grading/shelf.h"

#include <algorithm>
#include <map>
#include <random>

#include "grading/statistics.h"
#include "tests/support/support.h"

namespace structlab::tests {

TEST_CASE("A shelf holds what a map holds, whatever the bytes, and far past its pages in memory", "[grading]") {
    std::mt19937 random(5);
    const auto any_bytes = [&](std::size_t most) {
        std::string bytes(random() % (most + 1), '\0');
        for (char& byte : bytes) byte = "\0\1a\x7F\x80\xFF"[random() % 6];
        return bytes;
    };
    grading::Shelf<std::string> shelf;
    std::map<std::string, std::string> expected;
    for (int round = 0; round < 3000; ++round) {
        const std::string key = any_bytes(6);
        const std::string value = any_bytes(round % 100 == 0 ? 100'000 : 500);
        REQUIRE(shelf.find(key) == (expected.contains(key) ? std::optional(expected[key]) : std::nullopt));
        REQUIRE(shelf.put(key, value) == expected.insert_or_assign(key, value).second);
    }
    CHECK(shelf.size() == expected.size());
    CHECK(std::ranges::equal(shelf, expected, {}, {}, &std::pair<const std::string, std::string>::second));

    grading::Shelf<int> list;
    for (int number = 0; number < 300; ++number) list.push_back(number);
    int next = 0;
    for (const int number : list) {
        REQUIRE((number == next && list.at(next) == number));
        ++next;
    }
    CHECK(next == 300);
}

TEST_CASE("The median of any class is that of its sorted totals", "[grading]") {
    std::mt19937 random(9);
    for (int round = 0; round < 200; ++round) {
        grading::Gradebook book;
        std::vector<double> totals(round % 12);
        for (double& total : totals) {
            total = static_cast<double>(random() % 8) / 2;
            book.grades.push_back({.total = total});
        }
        book.grades.push_back({});  // a person must decide
        std::ranges::sort(totals);
        const std::size_t count = totals.size();
        const grading::Statistics statistics(book);
        REQUIRE(statistics.without_total == 1);
        REQUIRE(statistics.median_total() ==
                (count == 0 ? std::nullopt : std::optional((totals[count / 2] + totals[(count - 1) / 2]) / 2)));
    }
}

}  // namespace structlab::tests
