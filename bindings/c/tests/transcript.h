// How a transcript spells values and events.
#include <chinwag.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool ok(ChinwagStatus status) {
  if (status) printf("%s %s\n", status == CHINWAG_FAULT ? "fault" : "error", chinwag_error());
  return status == CHINWAG_OK;
}

static ChinwagText or_dash(ChinwagText text) { return text.ptr ? text : (ChinwagText){"-", 1}; }

static ChinwagValue parse_value(const char *word);

// It lasts until the next list is parsed.
static ChinwagValue parse_list(const char *word) {
  static char text[1024];
  static ChinwagValue items[sizeof text];
  size_t count = 0;
  snprintf(text, sizeof text, "%s", word + 3);
  for (const char *item = strtok(text, ",]"); item; item = strtok(NULL, ",]")) items[count++] = parse_value(item);
  return chinwag_list(items, count);
}

static ChinwagValue parse_value(const char *word) {
  switch (word[0]) {
    case 'l': return parse_list(word);
    case 'b': return chinwag_bool(strcmp(word + 2, "true") == 0);
    case 'i': return chinwag_int(strtoll(word + 2, NULL, 10));
    case 'f': return chinwag_float(strtod(word + 2, NULL));
    default: return chinwag_text(word + 2);
  }
}

static void print_value(const char *before, ChinwagValue value, const char *after) {
  printf("%s", before);
  switch (value.type) {
    case CHINWAG_BOOL: printf("b:%s", value.boolean ? "true" : "false"); break;
    case CHINWAG_INT: printf("i:%" PRId64, value.integer); break;
    case CHINWAG_FLOAT: printf("f:%.3f", value.real); break;
    case CHINWAG_TEXT: printf("t:%.*s", CHINWAG_PRINT(value.text)); break;
    case CHINWAG_LIST:
      printf("l:[");
      for (size_t i = 0; i < chinwag_count(value); i++) print_value(i ? "," : "", chinwag_items(value)[i], "");
      printf("]");
      break;
    default: printf("-");
  }
  printf("%s", after);
}

static void print_pairs(const char *label, const ChinwagPairs *pairs) {
  for (size_t i = 0; i < pairs->count; i++) {
    printf("%s %s", label, pairs->items[i].name.ptr);
    print_value(" ", pairs->items[i].value, "\n");
  }
}

static void print_texts(const char *label, const ChinwagTexts *texts) {
  for (size_t i = 0; i < texts->count; i++) printf("%s %s\n", label, texts->items[i].ptr);
}

static void print_call(const char *label, const ChinwagCall *call) {
  ChinwagText returns = or_dash(call->returns);
  printf("%s %.*s -> %.*s\n", label, CHINWAG_PRINT(call->name), CHINWAG_PRINT(returns));
  for (size_t i = 0; i < call->arg_count; i++) print_value("  arg ", call->args[i], "\n");
  if (call->stand_in.type) print_value("  stand-in ", call->stand_in, "\n");
}

static void print_passage(ChinwagText text, const ChinwagDetails *details) {
  printf("  text %s@%s %.*s\n", details->module.ptr, details->id.ptr, CHINWAG_PRINT(text));
  print_pairs("  data", &details->data);
  for (size_t i = 0; i < details->markup_count; i++) {
    const ChinwagMarkup *tag = &details->markup[i];
    ChinwagText before = {text.ptr, tag->start};
    ChinwagText within = {text.ptr + tag->start, tag->end - tag->start};
    printf("  tag %s", tag->name.ptr);
    print_value(" ", tag->value, " ");
    printf("%.*s[%.*s]\n", CHINWAG_PRINT(before), CHINWAG_PRINT(within));
    print_pairs("  attribute", &tag->attributes);
  }
}

static void print_event(const ChinwagSession *session, const char *talk, const ChinwagEvent *event) {
  ChinwagDetails *details = NULL;
  if (event->kind && !ok(chinwag_details(session, talk, CHINWAG_BYTES, &details))) return;
  switch (event->kind) {
    case CHINWAG_NOTHING: puts("nothing"); break;
    case CHINWAG_LINE:
      printf("line %.*s|%.*s\n  voice %s\n", CHINWAG_PRINT(or_dash(event->speaker)),
             CHINWAG_PRINT(or_dash(event->character)), details->voice.ptr);
      if (details->continues) puts("  continues");
      print_passage(event->text, details);
      break;
    case CHINWAG_MENU:
      puts("menu");
      print_pairs("  data", &details->data);
      for (size_t i = 0; i < event->choice_count; i++) {
        ChinwagDetails *choice;
        printf("choice %s\n", event->choices[i].enabled ? "enabled" : "disabled");
        if (!ok(chinwag_choice_details(session, talk, i, CHINWAG_BYTES, &choice))) break;
        print_passage(event->choices[i].text, choice);
        if (choice->item.type) print_value("  item ", choice->item, "\n");
        chinwag_free(choice);
      }
      break;
    case CHINWAG_COMMAND: print_call("command", event->call); break;
    case CHINWAG_QUERY: print_call("query", event->call); break;
    case CHINWAG_END: printf("end %.*s\n", CHINWAG_PRINT(or_dash(event->text))); break;
  }
  chinwag_free(details);
}
