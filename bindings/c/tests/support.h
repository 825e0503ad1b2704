// What the test programs share.
#include <chinwag.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct File {
  char *bytes;
  size_t len;
} File;

static FILE *open_file(const char *folder, const char *name, const char *suffix, const char *mode) {
  char path[4096];
  snprintf(path, sizeof path, "%s%s%s%s", folder, *folder ? "/" : "", name, suffix);
  FILE *stream = fopen(path, mode);
  if (!stream) {
    perror(path);
    exit(2);
  }
  return stream;
}

// Its bytes are followed by NUL.
static File read_file(const char *folder, const char *name, const char *suffix) {
  FILE *stream = open_file(folder, name, suffix, "rb");
  fseek(stream, 0, SEEK_END);
  File file = {NULL, (size_t)ftell(stream)};
  rewind(stream);
  file.bytes = calloc(file.len + 1, 1);
  if (!file.bytes || fread(file.bytes, 1, file.len, stream) != file.len) exit(2);
  fclose(stream);
  return file;
}
