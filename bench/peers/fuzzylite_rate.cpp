// Prints how many rows a second fuzzylite evaluates: fuzzylite_rate RULES.fcl ROWS.fld
// The rows are in memory first, and every output is read.
#include <fl/Headers.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>

int main(int, char** argv) {
  std::unique_ptr<fl::Engine> engine(fl::FclImporter().fromFile(argv[1]));
  const std::size_t inputs = engine->numberOfInputVariables();
  std::vector<double> values;
  std::ifstream file(argv[2]);
  std::string line;
  std::getline(file, line);  // the header
  while (std::getline(file, line)) {
    std::istringstream fields(line);
    double x;
    for (std::size_t i = 0; i < inputs && fields >> x; i++) values.push_back(x);
  }
  using clock = std::chrono::steady_clock;
  double fastest = 1e9;
  volatile double sink = 0;
  for (const auto end = clock::now() + std::chrono::milliseconds(100); clock::now() < end;) {
    const auto start = clock::now();
    for (std::size_t at = 0; at < values.size(); at += inputs) {
      for (std::size_t i = 0; i < inputs; i++) engine->getInputVariable(i)->setValue(values[at + i]);
      engine->process();
      for (const auto* output : engine->outputVariables()) sink = output->getValue();
    }
    fastest = std::min(fastest, std::chrono::duration<double>(clock::now() - start).count());
  }
  std::cout << std::fixed << values.size() / inputs / fastest << "\n";
}
