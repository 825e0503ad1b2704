// The conformance host for C. See bindings/conformance/README.md.
#include "support.h"
#include "transcript.h"

enum { MOST = 16 };

typedef struct Host {
  const char *built, *save_to, *load_from;
  ChinwagSession *session, *snapshot;
  // The words of each `bind` step.
  const char *bound[MOST][2];
  size_t bound_count;
} Host;

static void ask(void *user, const ChinwagCall *query, ChinwagReply *reply) {
  const Host *host = user;
  for (size_t i = host->bound_count; i-- > 0;) {
    if (!chinwag_is(query->name, host->bound[i][0])) continue;
    ChinwagValue value = parse_value(host->bound[i][1]);
    print_call("asked", query);
    ok(chinwag_reply(reply, &value));
    return;
  }
}

static ChinwagPackage *load_package(const Host *host, const char *name) {
  ChinwagPackage *package;
  File file = read_file(host->built, name, ".wagc");
  ok(chinwag_package_load(file.bytes, file.len, CHINWAG_COPY, &package));
  free(file.bytes);
  return package;
}

// The game, then its mods. Null if it cannot be loaded.
static ChinwagStory *load_story(const Host *host, char **names) {
  ChinwagStory *story;
  if (!names[1]) {
    File file = read_file(host->built, names[0], ".wagc");
    ok(chinwag_story_load(file.bytes, file.len, CHINWAG_COPY, &story));
    free(file.bytes);
    return story;
  }
  ChinwagPackage *packages[MOST];
  ChinwagMod mods[MOST];
  size_t count = 0;
  for (; names[count]; count++) {
    packages[count] = load_package(host, names[count]);
    mods[count] = (ChinwagMod){names[count], packages[count]};
  }
  ok(chinwag_story_link(packages[0], mods + 1, count - 1, &story));
  while (count > 0) chinwag_package_free(packages[--count]);
  return story;
}

static void set_language(const Host *host, const char *tag, char **words) {
  ChinwagLanguage *languages[MOST] = {NULL};
  size_t count = 0;
  bool loaded = true;
  for (; loaded && words[count]; count++) {
    char *owner = strchr(words[count], ':');
    if (owner) *owner++ = '\0';
    File file = read_file(host->built, words[count], "");
    loaded = ok(chinwag_language_load(file.bytes, file.len, CHINWAG_COPY, owner, &languages[count]));
    free(file.bytes);
  }
  if (loaded) ok(chinwag_set_language(host->session, tag, (const ChinwagLanguage **)languages, count));
  while (count > 0) chinwag_language_free(languages[--count]);
}

static void get(const ChinwagSession *session, const char *name, const ChinwagScope *scope) {
  ChinwagValue value;
  if (ok(chinwag_get(session, name, scope, &value))) print_value("value ", value, "\n");
}

static void set(ChinwagSession *session, char **words, const ChinwagScope *scope) {
  ChinwagValue value = parse_value(words[1]);
  ok(chinwag_set(session, words[0], scope, &value));
}

#define STEP(name) (strcmp(words[0], name) == 0)

static void talk_step(Host *host, char **words) {
  ChinwagSession *session = host->session;
  const char *talk = words[1];
  ChinwagEvent event;
  if (STEP("start")) {
    ok(chinwag_start(session, talk, words[2], words[3], words[4]));
  } else if (STEP("next")) {
    if (ok(chinwag_next_with(session, talk, ask, host, &event))) print_event(session, talk, &event);
  } else if (STEP("waiting")) {
    if (ok(chinwag_waiting(session, talk, &event))) print_event(session, talk, &event);
  } else if (STEP("choose")) {
    ok(chinwag_choose(session, talk, strtoul(words[2], NULL, 10)));
  } else if (STEP("answer")) {
    ChinwagValue value = parse_value(words[2]);
    ok(chinwag_answer(session, talk, &value));
  } else if (STEP("stop")) {
    ok(chinwag_stop(session, talk));
  } else if (STEP("talks")) {
    ChinwagTexts *names;
    if (ok(chinwag_talks(session, &names))) print_texts("talk", names);
    chinwag_free(names);
  } else if (STEP("upcoming")) {
    ChinwagUpcoming *lines;
    if (!ok(chinwag_upcoming(session, talk, strtoul(words[2], NULL, 10), &lines))) return;
    for (size_t i = 0; i < lines->count; i++) printf("voice %s\n", lines->items[i].voice.ptr);
    chinwag_free(lines);
  } else if (STEP("bind") && host->bound_count < MOST) {
    host->bound[host->bound_count][0] = words[1];
    host->bound[host->bound_count++][1] = words[2];
  }
}

static void variable_step(ChinwagSession *session, char **words) {
  if (STEP("get")) get(session, words[1], NULL);
  if (STEP("set")) set(session, words + 1, NULL);
  if (STEP("get-for")) get(session, words[3], &(ChinwagScope){.npc = words[1], .player = words[2]});
  if (STEP("set-for")) set(session, words + 3, &(ChinwagScope){.npc = words[1], .player = words[2]});
  if (STEP("get-in")) get(session, words[2], &(ChinwagScope){.talk = words[1]});
  if (STEP("set-in")) set(session, words + 2, &(ChinwagScope){.talk = words[1]});
  if (STEP("set-tag")) ok(chinwag_set_tag(session, words[1], words[2], words[3][0] == 't'));
  if (STEP("has-tag")) {
    bool is_set;
    if (!ok(chinwag_has_tag(session, words[1], words[2], &is_set))) return;
    print_value("value ", chinwag_bool(is_set), "\n");
  }
  if (STEP("changes")) {
    ChinwagChanges *changes;
    if (!ok(chinwag_changes(session, &changes))) return;
    for (size_t i = 0; i < changes->count; i++) {
      printf("changed %s %s", changes->items[i].name.ptr, or_dash(changes->items[i].whose).ptr);
      print_value(" ", changes->items[i].value, "\n");
    }
    chinwag_free(changes);
  }
  if (STEP("variables")) {
    ChinwagPairs *variables;
    if (ok(chinwag_variables(session, NULL, &variables))) print_pairs("variable", variables);
    chinwag_free(variables);
  }
}

static void story_step(const ChinwagSession *session, char **words) {
  ChinwagStory *story;
  ChinwagStoryInfo *info = NULL;
  ChinwagPairs *data = NULL;
  if (!ok(chinwag_session_story(session, &story))) return;
  if (STEP("modules") && ok(chinwag_story_info(story, &info))) print_texts("module", &info->modules);
  if (STEP("issues") && ok(chinwag_story_info(story, &info))) {
    for (size_t i = 0; i < info->issue_count; i++) printf("issue %s\n", info->issues[i].message.ptr);
  }
  if (STEP("data")) ok(chinwag_story_data(story, words[1], &data));
  if (STEP("character")) ok(chinwag_story_character_data(story, words[1], &data));
  if (data) print_pairs("  data", data);
  chinwag_free(data);
  chinwag_free(info);
  chinwag_story_free(story);
}

static void session_step(Host *host, char **words) {
  ChinwagStory *story = NULL;
  ChinwagTexts *notes = NULL;
  if (STEP("new") && (story = load_story(host, words + 2))) {
    ok(chinwag_session_free(host->session));
    ok(chinwag_session_new(story, strtoull(words[1], NULL, 10), &host->session));
  } else if (STEP("reload") && (story = load_story(host, words + 1))) {
    ok(chinwag_reload(host->session, story, &notes));
  } else if (STEP("save")) {
    ChinwagBytes *save;
    if (!ok(chinwag_save(host->session, &save))) return;
    FILE *stream = open_file(host->save_to, words[1], "", "wb");
    if (fwrite(save->ptr, 1, save->len, stream) != save->len || fclose(stream)) exit(2);
    chinwag_free(save);
  } else if (STEP("load") || STEP("load-built")) {
    File file = read_file(STEP("load") ? host->load_from : host->built, words[1], "");
    ok(chinwag_load(host->session, file.bytes, file.len, &notes));
    free(file.bytes);
  } else if (STEP("language")) {
    set_language(host, words[1], words + 2);
  } else if (STEP("snapshot")) {
    ok(chinwag_session_free(host->snapshot));
    ok(chinwag_snapshot(host->session, &host->snapshot));
  } else if (STEP("rollback")) {
    ok(chinwag_roll_back(host->session, host->snapshot, &notes));
  }
  if (notes) print_texts("note", notes);
  chinwag_free(notes);
  chinwag_story_free(story);
}

int main(int argc, char **argv) {
  if (argc != 5) return fputs("usage: host PLAY BUILT SAVE_TO LOAD_FROM\n", stderr), 2;
  Host host = {.built = argv[2], .save_to = argv[3], .load_from = argv[4]};
  File play = read_file("", argv[1], "");
  for (char *row = play.bytes, *end; (end = strchr(row, '\n')); row = end + 1) {
    if (strncmp(row, "> ", 2) != 0) continue;
    *end = '\0';
    puts(row);
    char *words[MOST] = {row + 2};
    for (size_t count = 1; count < MOST - 1 && (row = strchr(words[count - 1], ' ')); count++) {
      *row = '\0';
      words[count] = row + 1;
    }
    session_step(&host, words);
    if (!host.session) continue;
    talk_step(&host, words);
    variable_step(host.session, words);
    story_step(host.session, words);
  }
  free(play.bytes);
  return chinwag_session_free(host.snapshot) || chinwag_session_free(host.session);
}
