// inkcpp, on the same jobs as `driver/src/lib.rs`.

#include <choice.h>
#include <compiler.h>
#include <globals.h>
#include <runner.h>
#include <snapshot.h>
#include <story.h>

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace {

using ink::runtime::runner;
using ink::runtime::snapshot;
using ink::runtime::story;

constexpr long resumed_steps = 1000;
constexpr size_t most_playthroughs = 100;
constexpr size_t most_repeats = 200;
constexpr size_t fewest_repeats = 5;
constexpr double enough_seconds = 0.2;

class Player {
  uint32_t checksum = 0x811C9DC5;
  uint32_t policy = 1;

  void read(std::string_view text, uint8_t end) {
    const auto mix = [](uint32_t sum, uint8_t byte) { return (sum ^ byte) * 0x01000193; };
    checksum = mix(std::accumulate(text.begin(), text.end(), checksum, mix), end);
  }

  void step(runner& game) {
    while (game->can_continue()) {
      const std::string_view line = game->getline_alloc();
      const size_t colon = line.find(':');
      if (colon == line.npos) continue;
      read(line.substr(0, colon), 0x1F);
      read(line.substr(colon + 2, line.find_last_not_of('\n') - colon - 1), '\n');
      return;
    }
    for (const auto& choice : *game) read(choice.text(), 0x1E);
    policy = policy * 1664525 + 1013904223;
    const uint8_t index = (policy >> 16) % game->num_choices();
    read("", index);
    game->choose(index);
  }

 public:
  uint32_t advance(runner& game, long steps) {
    while (steps-- > 0) step(game);
    return checksum;
  }
};

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

template <typename Work>
double timed(Work work) {
  const double start = cpu_seconds();
  work();
  return cpu_seconds() - start;
}

template <typename Work>
double median_seconds(Work work) {
  std::vector<double> times;
  double total = 0;
  while (times.size() < fewest_repeats || (times.size() < most_repeats && total < enough_seconds)) {
    total += times.emplace_back(timed(work));
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

long peak_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {}
  status >> word;
  return std::stol(word) * 1024;
}

size_t heap_bytes() {
  const auto heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

story* load(const char* built, bool mapped) {
  if (!mapped) return story::from_file(built);
  const int file = open(built, O_RDONLY);
  const off_t size = lseek(file, 0, SEEK_END);
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  close(file);
  if (bytes == MAP_FAILED) throw std::runtime_error("the built file cannot be mapped");
  return story::from_binary(static_cast<const unsigned char*>(bytes), size, false);
}

runner at_first_line(story* content) {
  runner game = content->new_runner();
  Player().advance(game, 1);
  return game;
}

void play(story* content, long steps) {
  runner game = content->new_runner();
  Player player;
  const double rate = steps / timed([&] { player.advance(game, steps); });
  std::printf(R"({"play":%g,"memory":%ld,)", rate, peak_bytes());
  std::printf(R"("checksum":"%08x",)", player.advance(game, 0));

  const std::unique_ptr<snapshot> saved(game->create_snapshot());
  const size_t size = saved->get_data_len();
  std::printf(R"("save":%g,)", median_seconds([&] { delete game->create_snapshot(); }));
  const auto restore = [&] {
    const std::unique_ptr<snapshot> read(snapshot::from_binary(saved->get_data(), size, false));
    game = content->new_runner_from_snapshot(*read);
  };
  std::printf(R"("restore":%g,"save_size":%zu,)", median_seconds(restore), size);
  std::printf("\"resumed\":\"%08x\"}\n", player.advance(game, resumed_steps));
}

void playthrough(story* content) {
  std::vector<runner> games{at_first_line(content)};
  games.reserve(most_playthroughs + 1);
  const size_t before = heap_bytes();
  while (games.size() <= most_playthroughs) games.push_back(at_first_line(content));
  std::printf("{\"playthrough\":%zu}\n", (heap_bytes() - before) / most_playthroughs);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  const bool mapped = std::string_view(argv[1]) == "mapped";
  const std::string_view job = argv[2];
  if (job == "compile" && argc == 5) {
    std::printf("{\"compile\":%g}\n", timed([&] { ink::compiler::run(argv[3], argv[4]); }));
  } else if (job == "load") {
    runner kept;
    std::printf("{\"load\":%g}\n", timed([&] { kept = at_first_line(load(argv[3], mapped)); }));
  } else if (job == "play" && argc == 5) {
    play(load(argv[3], mapped), std::stol(argv[4]));
  } else if (job == "playthrough") {
    playthrough(load(argv[3], mapped));
  } else {
    return 2;
  }
}
