// Misuse, and the parts of the API that the play-throughs leave out.
// Usage: api BUILT, a folder with forge.wagc, modules/ and the ferry's files.
#include "support.h"

static int failures;

static void check(bool holds, int line) {
  if (!holds) failures++, fprintf(stderr, "api.c:%d failed; last error: %s\n", line, chinwag_error());
}

#define CHECK(condition) check(condition, __LINE__)
#define OK(call) CHECK((call) == CHINWAG_OK)
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(chinwag_error(), words))
#define NULL_IS_INVALID(call) FAILS(call, CHINWAG_INVALID, "is null")

static ChinwagSession *session_at(const ChinwagStory *story, const char *at) {
  ChinwagSession *session;
  OK(chinwag_session_new(story, 7, &session));
  OK(chinwag_start(session, "", at, NULL, NULL));
  return session;
}

static void nulls(const ChinwagStory *story) {
  ChinwagSession *session = session_at(story, "forge"), *other = session;
  ChinwagEvent event;
  ChinwagValue value = chinwag_int(1);
  void *out;
  bool flag;
  NULL_IS_INVALID(chinwag_session_new(NULL, 0, &other));
  CHECK(other == NULL);
  NULL_IS_INVALID(chinwag_session_new(story, 0, NULL));
  NULL_IS_INVALID(chinwag_story_load(NULL, 9, CHINWAG_COPY, (void *)&out));
  NULL_IS_INVALID(chinwag_package_load(NULL, 9, CHINWAG_COPY, (void *)&out));
  NULL_IS_INVALID(chinwag_language_load(NULL, 9, CHINWAG_COPY, NULL, (void *)&out));
  NULL_IS_INVALID(chinwag_package_merge(NULL, NULL));
  NULL_IS_INVALID(chinwag_package_modules(NULL, (void *)&out));
  NULL_IS_INVALID(chinwag_language_tag(NULL, &value.text));
  NULL_IS_INVALID(chinwag_story_link(NULL, NULL, 0, (void *)&out));
  NULL_IS_INVALID(chinwag_story_in_language(story, "de", NULL, 1, (void *)&out));
  NULL_IS_INVALID(chinwag_story_info(NULL, (void *)&out));
  NULL_IS_INVALID(chinwag_story_data(story, NULL, (void *)&out));
  NULL_IS_INVALID(chinwag_story_character_data(story, NULL, (void *)&out));
  NULL_IS_INVALID(chinwag_session_story(NULL, (void *)&out));
  NULL_IS_INVALID(chinwag_set_budget(NULL, 1));
  NULL_IS_INVALID(chinwag_save(session, NULL));
  NULL_IS_INVALID(chinwag_load(session, NULL, 9, NULL));
  NULL_IS_INVALID(chinwag_reload(session, NULL, NULL));
  NULL_IS_INVALID(chinwag_set_language(session, "de", (const ChinwagLanguage *[]){NULL}, 1));
  NULL_IS_INVALID(chinwag_snapshot(NULL, &other));
  NULL_IS_INVALID(chinwag_roll_back(session, NULL, NULL));
  NULL_IS_INVALID(chinwag_start(session, "other", NULL, NULL, NULL));
  NULL_IS_INVALID(chinwag_next(NULL, "", &event));
  NULL_IS_INVALID(chinwag_next(session, NULL, &event));
  NULL_IS_INVALID(chinwag_next(session, "", NULL));
  NULL_IS_INVALID(chinwag_reply(NULL, &value));
  NULL_IS_INVALID(chinwag_choose(NULL, "", 0));
  NULL_IS_INVALID(chinwag_answer(session, "", NULL));
  NULL_IS_INVALID(chinwag_stop(session, NULL));
  NULL_IS_INVALID(chinwag_waiting(session, "", NULL));
  NULL_IS_INVALID(chinwag_talks(NULL, (void *)&out));
  NULL_IS_INVALID(chinwag_details(NULL, "", CHINWAG_BYTES, (void *)&out));
  NULL_IS_INVALID(chinwag_choice_details(session, NULL, 0, CHINWAG_BYTES, (void *)&out));
  NULL_IS_INVALID(chinwag_upcoming(session, NULL, 1, (void *)&out));
  NULL_IS_INVALID(chinwag_get(session, "iron", NULL, NULL));
  NULL_IS_INVALID(chinwag_set(session, NULL, NULL, &value));
  NULL_IS_INVALID(chinwag_variables(NULL, NULL, (void *)&out));
  NULL_IS_INVALID(chinwag_tags(session, NULL, (void *)&out));
  NULL_IS_INVALID(chinwag_has_tag(session, "marks", NULL, &flag));
  NULL_IS_INVALID(chinwag_set_tag(session, "marks", NULL, true));
  value = chinwag_text(NULL);
  NULL_IS_INVALID(chinwag_set(session, "sign", NULL, &value));
  chinwag_free(NULL);
  chinwag_story_free(NULL);
  chinwag_package_free(NULL);
  chinwag_language_free(NULL);
  OK(chinwag_session_free(NULL));

  // None of that moved the talk.
  OK(chinwag_next(session, "", &event));
  CHECK(chinwag_is(event.text, "𝒲é open."));
  OK(chinwag_session_free(session));
}

static void bad_arguments(const ChinwagStory *story) {
  ChinwagSession *session = session_at(story, "forge@buy");
  ChinwagStory *loaded;
  ChinwagDetails *details;
  ChinwagValue value = chinwag_text("\xff");
  FAILS(chinwag_set(session, "sign", NULL, &value), CHINWAG_INVALID, "not UTF-8");
  FAILS(chinwag_start(session, "\xc3", "", NULL, NULL), CHINWAG_INVALID, "`talk` is not UTF-8");
  value.type = 99;
  FAILS(chinwag_set(session, "sign", NULL, &value), CHINWAG_INVALID, "value.type");
  FAILS(chinwag_get(session, "iron", &(ChinwagScope){"", "Ann", NULL}, &value), CHINWAG_INVALID, "both");
  FAILS(chinwag_story_load("x", 1, 7, &loaded), CHINWAG_INVALID, "`keep`");
  FAILS(chinwag_story_load("x", SIZE_MAX, CHINWAG_COPY, &loaded), CHINWAG_INVALID, "length");
  FAILS(chinwag_story_load(NULL, 0, CHINWAG_COPY, &loaded), CHINWAG_DAMAGED, "compiled file");
  FAILS(chinwag_details(session, "", 3, &details), CHINWAG_INVALID, "`units`");
  FAILS(chinwag_details(session, "", CHINWAG_BYTES, &details), CHINWAG_REFUSED, "no event");
  FAILS(chinwag_choice_details(session, "", 0, CHINWAG_BYTES, &details), CHINWAG_REFUSED, "choice");
  FAILS(chinwag_roll_back(session, session, NULL), CHINWAG_INVALID, "itself");
  OK(chinwag_session_free(session));
}

static void reenter(void *user, const ChinwagCall *query, ChinwagReply *reply) {
  ChinwagEvent event;
  ChinwagValue value;
  FAILS(chinwag_next(user, "", &event), CHINWAG_REFUSED, "asking a query");
  FAILS(chinwag_get(user, "iron", NULL, &value), CHINWAG_REFUSED, "asking a query");
  FAILS(chinwag_session_free(user), CHINWAG_REFUSED, "asking a query");
  if (chinwag_is(query->name, "price")) OK(chinwag_reply(reply, &query->stand_in));
}

static void queries(const ChinwagStory *story) {
  ChinwagSession *session = session_at(story, "forge@nails");
  ChinwagEvent event;
  ChinwagDetails *details;
  OK(chinwag_next_with(session, "", reenter, session, &event));
  CHECK(chinwag_is(event.text, "Nails are 4."));

  OK(chinwag_next_with(session, "", reenter, session, &event));
  CHECK(event.kind == CHINWAG_QUERY && chinwag_is(event.call->returns, "Heat"));
  OK(chinwag_details(session, "", CHINWAG_BYTES, &details));
  CHECK(details->variants.count == 2 && strcmp(details->variants.items[0].ptr, "cold") == 0);
  chinwag_free(details);
  OK(chinwag_answer(session, "", &event.call->stand_in));
  OK(chinwag_next(session, "", &event));
  CHECK(chinwag_is(event.text, "The fire is hot."));

  OK(chinwag_next(session, "", &event));
  FAILS(chinwag_choice_details(session, "", 2, CHINWAG_BYTES, &details), CHINWAG_INVALID, "`index`");
  OK(chinwag_session_free(session));
}

static void units_tags_and_budget(const ChinwagStory *story) {
  ChinwagSession *session = session_at(story, "forge");
  ChinwagEvent event;
  OK(chinwag_next(session, "", &event));
  const size_t starts[] = {[CHINWAG_BYTES] = 7, [CHINWAG_UTF16] = 4, [CHINWAG_SCALARS] = 3};
  for (ChinwagUnits units = 0; units < 3; units++) {
    ChinwagDetails *details;
    OK(chinwag_details(session, "", units, &details));
    CHECK(details->markup[0].start == starts[units] && details->markup[0].end == starts[units] + 4);
    chinwag_free(details);
  }

  // Reading takes nothing away from an earlier reading, and nor does a change alone.
  const ChinwagSession *viewed = session;
  ChinwagValue sign, marks, again, inn = chinwag_text("Inn");
  OK(chinwag_get(viewed, "sign", NULL, &sign));
  OK(chinwag_get(viewed, "marks", NULL, &marks));
  OK(chinwag_get(viewed, "sign", NULL, &again));
  OK(chinwag_set(session, "sign", NULL, &inn));
  CHECK(chinwag_is(sign.text, "Forge") && chinwag_is(again.text, "Forge"));
  OK(chinwag_get(viewed, "sign", NULL, &sign));
  CHECK(chinwag_is(sign.text, "Inn"));

  ChinwagTexts *tags;
  OK(chinwag_tags(session, "marks", &tags));
  ChinwagValue iron;
  OK(chinwag_set_budget(session, 10));
  OK(chinwag_start(session, "loop", "forge.spin", NULL, NULL));
  FAILS(chinwag_next(session, "loop", &event), CHINWAG_FAULT, "forge.wag");
  OK(chinwag_get(session, "iron", NULL, &iron));
  CHECK(iron.integer > 3 && iron.integer < 14);
  OK(chinwag_session_free(session));

  // A result outlives its session.
  CHECK(tags->count == 2 && strcmp(tags->items[1].ptr, "soot") == 0);
  chinwag_free(tags);
}

static void loose_modules_and_languages(const char *built) {
  File forge = read_file(built, "modules/forge", ".wagc"), yard = read_file(built, "modules/yard", ".wagc");
  File german = read_file(built, "ferry.de", ".wagl");
  ChinwagPackage *game, *more;
  ChinwagStory *story, *translated;
  ChinwagStoryInfo *info;
  ChinwagTexts *names;
  ChinwagLanguage *language;
  ChinwagText tag;
  OK(chinwag_package_load(forge.bytes, forge.len, CHINWAG_BORROW, &game));
  OK(chinwag_package_load(yard.bytes, yard.len, CHINWAG_BORROW, &more));
  OK(chinwag_package_modules(more, &names));
  CHECK(names->count == 1 && chinwag_is(names->items[0], "yard"));
  OK(chinwag_package_merge(game, more));
  OK(chinwag_package_merge(game, game));
  OK(chinwag_story_link(game, NULL, 0, &story));
  OK(chinwag_language_load(german.bytes, german.len, CHINWAG_BORROW, NULL, &language));
  OK(chinwag_language_tag(language, &tag));
  CHECK(chinwag_is(tag, "de"));
  OK(chinwag_story_in_language(story, "de-AT", (const ChinwagLanguage *[]){language}, 1, &translated));
  chinwag_language_free(language);
  chinwag_package_free(game);
  chinwag_package_free(more);
  chinwag_story_free(story);

  OK(chinwag_story_info(translated, &info));
  CHECK(info->modules.count == 2 && chinwag_is(info->language, "de-AT") && !info->default_start.ptr);
  chinwag_story_free(translated);
  chinwag_free(info);
  chinwag_free(names);
  free(forge.bytes);
  free(yard.bytes);
  free(german.bytes);
}

static bool holds(ChinwagValue list, const char *first, const char *second) {
  const ChinwagValue *items = chinwag_items(list);
  return chinwag_count(list) == 2 && chinwag_is(items[0].text, first) && chinwag_is(items[1].text, second);
}

static void lists_last_as_long_as_their_texts_would(const ChinwagStory *story) {
  ChinwagSession *session = session_at(story, "rack");
  ChinwagValue items[] = {chinwag_text("awl"), chinwag_text("saw")}, list = chinwag_list(items, 2);
  ChinwagValue kit, notes, again;
  OK(chinwag_set(session, "kit", NULL, &list));
  OK(chinwag_set(session, "notes", NULL, &list));
  OK(chinwag_get(session, "kit", NULL, &kit));
  OK(chinwag_get(session, "notes", NULL, &notes));
  OK(chinwag_get(session, "kit", NULL, &again));
  CHECK(holds(kit, "saw", "awl") && holds(notes, "awl", "saw"));
  CHECK(chinwag_items(again) == chinwag_items(kit) && kit.text.len == 0);
  OK(chinwag_set(session, "notes", NULL, &kit));
  CHECK(holds(notes, "awl", "saw"));

  ChinwagEvent event;
  ChinwagDetails *details;
  OK(chinwag_next(session, "", &event));
  CHECK(chinwag_is(event.call->returns, "set of Tool") && chinwag_count(event.call->stand_in) == 1);
  OK(chinwag_details(session, "", CHINWAG_BYTES, &details));
  CHECK(details->variants.count == 3 && details->item.type == CHINWAG_NONE);
  chinwag_free(details);
  OK(chinwag_answer(session, "", &event.call->stand_in));
  OK(chinwag_next(session, "", &event));
  OK(chinwag_choice_details(session, "", 0, CHINWAG_BYTES, &details));
  ChinwagPairs *variables;
  OK(chinwag_variables(session, NULL, &variables));
  OK(chinwag_session_free(session));
  ChinwagValue rest = details->data.items[0].value;
  CHECK(strcmp(details->item.text.ptr, "saw") == 0 && rest.type == CHINWAG_LIST && chinwag_count(rest) == 0);
  size_t found = 0;
  for (size_t i = 0; i < variables->count; i++) found += holds(variables->items[i].value, "saw", "awl");
  CHECK(found == 1);
  chinwag_free(details);
  chinwag_free(variables);
}

static void bad_lists(const ChinwagStory *story) {
  ChinwagSession *session = session_at(story, "rack");
  ChinwagValue items[] = {chinwag_text("a"), chinwag_text("\xff")}, list = chinwag_list(items, 2);
  FAILS(chinwag_set(session, "notes", NULL, &list), CHINWAG_INVALID, "`items[1].text` is not UTF-8");
  items[1] = list;
  FAILS(chinwag_set(session, "notes", NULL, &list), CHINWAG_INVALID, "`items[1]` is a list");
  items[1].type = CHINWAG_NONE;
  FAILS(chinwag_set(session, "notes", NULL, &list), CHINWAG_INVALID, "`items[1].type`");
  list = chinwag_list(items, (size_t)-1);
  FAILS(chinwag_set(session, "notes", NULL, &list), CHINWAG_INVALID, "impossible length");
  list = chinwag_list(NULL, 1);
  NULL_IS_INVALID(chinwag_set(session, "notes", NULL, &list));
  list = chinwag_list(NULL, 0);
  OK(chinwag_set(session, "notes", NULL, &list));
  CHECK(chinwag_count(chinwag_int(3)) == 0 && !chinwag_items(chinwag_text("a")));
  OK(chinwag_session_free(session));
}

int main(int argc, char **argv) {
  if (argc != 2) return fputs("usage: api BUILT\n", stderr), 2;
  CHECK(strcmp(chinwag_error(), "") == 0 && strchr(chinwag_version(), '.'));
  ChinwagStory *story;
  File file = read_file(argv[1], "forge", ".wagc");
  OK(chinwag_story_load(file.bytes, file.len, CHINWAG_BORROW, &story));
  nulls(story);
  bad_arguments(story);
  queries(story);
  units_tags_and_budget(story);
  lists_last_as_long_as_their_texts_would(story);
  bad_lists(story);
  loose_modules_and_languages(argv[1]);
  chinwag_story_free(story);
  free(file.bytes);
  return failures != 0;
}
