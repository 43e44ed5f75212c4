// A C++ workload for benchmarks: containers, sorting, regular expressions and a
// recursive parser on two threads. Runs for argv[1] seconds of CPU time.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <map>
#include <memory>
#include <pthread.h>
#include <random>
#include <regex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

namespace
{
using Random = std::minstd_rand;

struct Expression {
	char operation = 0;
	long value = 0;
	std::unique_ptr<Expression> left, right;

	long evaluate() const
	{
		if (!operation)
			return value;
		long a = left->evaluate(), b = right->evaluate();
		return (operation == '+' ? a + b : a * b) % 1000003;
	}
};

std::string write_formula(Random &random, int depth)
{
	if (!depth || random() % 8 == 0)
		return std::to_string(random() % 1000);
	return "(" + write_formula(random, depth - 1) + "+*"[random() % 2] +
	       write_formula(random, depth - 1) + ")";
}

std::unique_ptr<Expression> parse(const char *&text)
{
	auto node = std::make_unique<Expression>();

	if (*text != '(') {
		node->value = std::strtol(text, const_cast<char **>(&text), 10);
		return node;
	}
	node->left = parse(++text);
	node->operation = *text++;
	node->right = parse(text);
	text++;
	return node;
}

long calculate(Random &random)
{
	std::string formula = write_formula(random, 14);
	const char *text = formula.c_str();

	return parse(text)->evaluate();
}

long index_words(Random &random)
{
	std::map<std::string, std::vector<int>> places;
	std::unordered_map<std::string, long> counts;

	for (int i = 0; i < 8000; i++) {
		std::string word = "word" + std::to_string(random() % 3000);

		places[word].push_back(i);
		counts[word]++;
	}
	return static_cast<long>(places.size() + counts.size());
}

long sort_points(Random &random)
{
	std::vector<std::pair<int, double>> points(30000);

	for (auto &point : points)
		point = { random() % 100, random() / 7.0 };
	std::sort(points.begin(), points.end());
	return points[points.size() / 2].first;
}

long match_lines(Random &random)
{
	const std::regex pattern(R"((GET|PUT) /(\w+)/(\d+) (\d{3}))");
	long found = 0;

	for (int i = 0; i < 2000; i++)
		found += std::regex_match(
			"GET /item/" + std::to_string(random()) + " 200",
			pattern);
	return found;
}

void work(const char *name, std::vector<std::function<long(Random &)>> jobs,
	  double seconds)
{
	Random random;
	long sum = 0;

	pthread_setname_np(pthread_self(), name);
	while (std::clock() < seconds * CLOCKS_PER_SEC)
		for (auto &job : jobs)
			sum += job(random);
	std::printf("%s: %ld\n", name, sum);
}
} // namespace

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? std::atof(argv[1]) : 1;
	std::thread helper(
		[=] { work("text", { index_words, match_lines }, seconds); });

	work("numbers", { calculate, sort_points }, seconds);
	helper.join();
}
