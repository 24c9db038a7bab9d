// A tour of libstdc++ and libm whose output must not depend on what runs it.
#include <algorithm>
#include <cfenv>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <stdexcept>
#include <vector>

static void print_mathematics()
{
    for (int mode : {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(mode);
        std::feclearexcept(FE_ALL_EXCEPT);
        double sum = 0;
        for (int step = -300; step < 300; step++) {
            sum += std::sin(step) * std::exp(step / 100.0) + std::tanh(step / 70.0f) +
                   static_cast<double>(std::lround(step / 4.0));
        }
        std::cout << std::hexfloat << sum << ' ' << std::fetestexcept(FE_ALL_EXCEPT) << '\n';
    }
}

static void print_containers()
{
    std::vector<unsigned> numbers;
    std::map<unsigned, int> counts;
    for (unsigned number = 1; numbers.size() < 50000; number = number * 69069 + 1) {
        numbers.push_back(number);
        counts[number >> 29]++;
    }
    std::nth_element(numbers.begin(), numbers.begin() + 777, numbers.end());
    std::cout << numbers[777] << ' ' << counts[3] << '\n';
}

int main(int, char **arguments)
{
    auto start = std::chrono::steady_clock::now();
    print_containers();
    print_mathematics();

    std::string magic(4, ' ');
    std::ifstream(arguments[0]).read(magic.data(), 4);
    std::cout << magic.substr(1) << ' ' << std::filesystem::file_size(arguments[0]) << '\n';
    try {
        std::cout << magic.at(99);
    } catch (const std::out_of_range &error) {
        std::cout << error.what() << '\n';
    }
    return std::chrono::steady_clock::now() > start ? 3 : 1;
}
