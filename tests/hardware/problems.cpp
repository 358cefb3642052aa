// Stands in for the judge in list-problems: each exercise's plan prints its trials as it is constructed, one a line,
// with tabs between the id, the size, the inputs and the expected results.
#include <cstdio>

#include "judge/criteria.h"

namespace structlab::judge {

Trials::Trials(const char* exercise, std::vector<int> sizes_to_try, std::function<Problem(Random&, int)> make_problem)
    : sizes(std::move(sizes_to_try)), make(std::move(make_problem)) {
    Random random(1);
    for (const int size : sizes) {
        const Problem problem = make(random, size);
        std::printf("%s\t%d", exercise, size);
        for (const std::vector<double>* numbers : {&problem.inputs, &problem.expected}) {
            std::putchar('\t');
            for (const double& number : *numbers) std::printf(&number == numbers->data() ? "%.17g" : " %.17g", number);
        }
        std::putchar('\n');
    }
}

}  // namespace structlab::judge

int main() {}
