// What templates and layouts rely on in the standard library. It holds for the real one too.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

static_assert(sizeof(std::vector<char>) == 24);
static_assert(sizeof(std::unique_ptr<float[]>) == 8);
static_assert(sizeof(std::shared_ptr<int>) == 16);
static_assert(sizeof(std::array<short, 5>) == 10);
static_assert(std::numeric_limits<int>::min() == -2147483647 - 1);
static_assert(std::numeric_limits<int8_t>::max() == 127);
static_assert(std::numeric_limits<uint64_t>::max() == ~0UL);
static_assert(std::numeric_limits<float>::lowest() < -3e38f);
static_assert(std::max({3, 9, 4}) == 9 && std::min(3, 9) == 3 && std::clamp(9, 0, 4) == 4);
static_assert(std::lcm(4, 6) == 12);
static_assert(std::array<int, 3>{4, 5, 6}[1] == 5);
static_assert(std::get<1>(std::make_tuple(1, 2, 3)) == 2);
static_assert(std::get<0>(std::make_pair(1, 2)) == 1);
static_assert(std::apply([](int left, int right) { return left - right; }, std::tuple(5, 3)) == 2);
static_assert(std::make_index_sequence<4>::size() == 4);
static_assert(std::is_same_v<std::common_type_t<char, long, int>, long>);
static_assert(std::is_same_v<std::invoke_result_t<std::plus<>, int, float>, float>);
static_assert(std::is_same_v<decltype(std::sqrt(2)), double> &&
              std::is_same_v<decltype(std::sqrt(2.f)), float>);
static_assert(std::is_same_v<decltype(std::pow(2.f, 2.)), double>);
static_assert(std::is_same_v<decltype(std::abs(2L)), long>);

struct Point {
    int x, y;
};

int bind_names(const std::map<std::string, Point> &points, std::vector<std::pair<int, int>> pairs)
{
    int sum = 0;
    for (const auto &[name, point] : points) {
        const auto [x, y] = point;
        sum += x + y + name.size();
    }
    auto [first, second, third] = std::make_tuple(1, 2.0, std::string("three"));
    std::tie(sum, std::ignore) = pairs.back();
    pairs.push_back({first, third.size()});
    return sum + std::tuple_size<std::pair<int, int>>::value + (std::tie(first, sum) < std::tie(sum, first));
}

void use_containers(size_t count, const char *path)
{
    using namespace std;
    vector<float> values(count, 0), copy(values.begin(), values.end()), listed{1, 2};
    vector<vector<int>> rows(3, vector<int>(4, 1));
    vector<bool> seen(count, false);
    mt19937 engine(random_device{}());
    uniform_real_distribution<float> uniform(0, 1);
    generate(begin(values), end(values), [&] { return uniform(engine); });
    sort(values.rbegin(), values.rend(), greater<float>());
    values.erase(values.begin() + 1, values.end());
    values.insert(values.end(), listed.begin(), listed.end());
    float sum = accumulate(values.cbegin(), values.cend(), 0.0f) + *max_element(copy.begin(), copy.end());
    size_t larger = max(count, values.size()) + min<size_t>(count, 4) + max(1, 2);

    unique_ptr<float, decltype(&cudaFreeHost)> pinned(values.data(), cudaFreeHost);
    shared_ptr<void> owner(malloc(count), free);
    auto array = make_unique<float[]>(count);
    optional<int> maybe = nullopt;
    if (!maybe || pinned == nullptr || nullptr != owner)
        maybe = array[0];

    auto start = chrono::high_resolution_clock::now();
    chrono::duration<double, milli> taken = chrono::high_resolution_clock::now() - start;
    this_thread::sleep_for(chrono::seconds(1) + 5ms);
    mutex lock;
    atomic<int> done{0};
    thread worker(
        [&](int step) {
            lock_guard<mutex> held(lock);
            done += step;
        },
        1);
    worker.join();

    ofstream(string(path) + "." + to_string(larger) + "x"s, ios::out | ios::binary) << sum << '\n';
    stringstream text;
    text << fixed << setprecision(2) << taken.count() << uint8_t(1) << short(2) << done << endl;
    if (text.str() == "" || !(text >> sum))
        throw runtime_error("no " + text.str());
}
