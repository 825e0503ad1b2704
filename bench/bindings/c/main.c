// The C library, on the `load` and `play` jobs of driver/.
#define _POSIX_C_SOURCE 200809L
#include <chinwag.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { RESUMED_STEPS = 1000, REPEATS = 51 };

static uint32_t checksum = 0x811C9DC5, policy = 1;

static void must(ChinwagStatus status) {
  if (status == CHINWAG_OK) return;
  fprintf(stderr, "%s\n", chinwag_error());
  exit(1);
}

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void read_text(ChinwagText text, uint8_t end) {
  uint32_t sum = checksum;
  for (size_t i = 0; i < text.len; i++) sum = (sum ^ (uint8_t)text.ptr[i]) * 0x01000193;
  checksum = (sum ^ end) * 0x01000193;
}

static void advance(ChinwagSession *session, long steps) {
  while (steps-- > 0) {
    ChinwagEvent event;
    must(chinwag_next(session, "", &event));
    if (event.kind != CHINWAG_MENU) {
      read_text(event.speaker, 0x1F);
      read_text(event.text, '\n');
      continue;
    }
    for (size_t i = 0; i < event.choice_count; i++) read_text(event.choices[i].text, 0x1E);
    policy = policy * 1664525 + 1013904223;
    uint32_t index = (policy >> 16) % (uint32_t)event.choice_count;
    read_text((ChinwagText){NULL, 0}, (uint8_t)index);
    must(chinwag_choose(session, "", index));
  }
}

// The story and its bytes last as long as the process.
static ChinwagSession *start(const char *built) {
  FILE *file = fopen(built, "rb");
  if (!file) {
    perror(built);
    exit(1);
  }
  fseek(file, 0, SEEK_END);
  size_t len = (size_t)ftell(file);
  rewind(file);
  static char *bytes;
  if (!(bytes = malloc(len)) || fread(bytes, 1, len, file) != len) exit(1);
  fclose(file);

  ChinwagStory *story;
  ChinwagSession *session;
  must(chinwag_story_load(bytes, len, CHINWAG_BORROW, &story));
  must(chinwag_session_new(story, 1, &session));
  must(chinwag_start(session, "", "story", NULL, NULL));
  return session;
}

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double *times) {
  qsort(times, REPEATS, sizeof *times, ascending);
  return times[REPEATS / 2];
}

static void play(ChinwagSession *session, long steps) {
  double began = cpu_seconds(), saves[REPEATS], restores[REPEATS];
  advance(session, steps);
  printf("{\"play\":%g,\"checksum\":\"%08x\"", (double)steps / (cpu_seconds() - began), checksum);
  for (int i = 0; i < REPEATS; i++) {
    ChinwagBytes *save;
    began = cpu_seconds();
    must(chinwag_save(session, &save));
    saves[i] = cpu_seconds() - began;
    began = cpu_seconds();
    must(chinwag_load(session, save->ptr, save->len, NULL));
    restores[i] = cpu_seconds() - began;
    chinwag_free(save);
  }
  advance(session, RESUMED_STEPS);
  printf(",\"save\":%g,\"restore\":%g,\"resumed\":\"%08x\"}\n", median(saves), median(restores), checksum);
}

int main(int argc, char **argv) {
  if (argc == 5 && strcmp(argv[2], "play") == 0) {
    play(start(argv[3]), atol(argv[4]));
  } else if (argc == 4 && strcmp(argv[2], "load") == 0) {
    double began = cpu_seconds();
    advance(start(argv[3]), 1);
    printf("{\"load\":%g}\n", cpu_seconds() - began);
  } else {
    return fputs("no such job; see bench/README.md\n", stderr), 2;
  }
}
