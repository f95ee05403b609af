#include "core/rk-order.h"

#include "core/rk-text.h"
#include "core/rk-time-parse.h"

#define LONGEST_PHRASE 120
#define MOST_WORDS_OF_TIME 8

/* Hexadecimal, and unlike a word such as "face": with a digit in it, or of full length. */
#define JOB_ID "^(?:[0-9a-f]{8}|(?=.*\\d)[0-9a-f]{2,7})$"

/* A word of another script is not the start of an English sentence. */
#define START_OF_TIME                                                                              \
  "^(?:\\+?\\d|(?![a-z])\\pL|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|"   \
  "half|quarter|midday|dawn|morning|lunch(?:time)?|afternoon|evening|night)\\b)"
#define CLOCK_WORD "^\\d\\d?(?::\\d\\d|(?::\\d\\d)?[ap]m)$"
/* These days' short names are words too. */
#define DAY_OR_WORD "(?i)\\s(?:sat|sun|wed)$"

typedef enum
{
  OPTION_FLAG,
  OPTION_WORD,
  OPTION_TIME,
} OptionKind;

typedef struct
{
  const char *name;
  OptionKind kind;
  gsize offset; /* in RkTermOptions */
} Option;

#define FIELD(name) offsetof (RkTermOptions, name)

/* The chat decides the session, the folder and the mode, and cannot allow spending. */
static const Option options[] = {
  { "at", OPTION_TIME, FIELD (at) },
  { "until", OPTION_TIME, FIELD (until) },
  { "legs", OPTION_WORD, FIELD (legs) },
  { "fallback-model", OPTION_WORD, FIELD (fallback_model) },
  { "on-model-limit", OPTION_WORD, FIELD (on_model_limit) },
  { "on-reset", OPTION_FLAG, FIELD (on_reset) },
  { "next-window", OPTION_FLAG, FIELD (next_window) },
  { "no-until", OPTION_FLAG, FIELD (no_until) },
  { "hold", OPTION_FLAG, FIELD (hold) },
  { "no-hold", OPTION_FLAG, FIELD (no_hold) },
  { "use-reserve", OPTION_FLAG, FIELD (use_reserve) },
  { "keep-reserve", OPTION_FLAG, FIELD (keep_reserve) },
  { "no-paid", OPTION_FLAG, FIELD (forbid_paid) },
};

static const char *
skip_while (const char *text, gboolean is_space)
{
  while (*text != '\0' && g_unichar_isspace (g_utf8_get_char (text)) == is_space)
    text = g_utf8_next_char (text);
  return text;
}

/* Normalizes the first word of *@text, and moves that on to the second. */
static char *
take_word (const char **text)
{
  const char *end = skip_while (*text, FALSE);
  g_autofree char *word = g_strndup (*text, MIN (end - *text, LONGEST_PHRASE));
  g_autofree char *valid = g_utf8_make_valid (word, -1);

  *text = skip_while (end, TRUE);
  return rk_text_normalize (valid);
}

static gboolean
take_quoted (const char **text, char **value)
{
  static const char *const quotes[][2] = { { "\"", "\"" }, { "'", "'" },   { "“", "”" },
                                           { "‘", "’" },   { "「", "」" }, { "«", "»" } };

  for (gsize i = 0; i < G_N_ELEMENTS (quotes); i++)
    {
      const char *start =
          g_str_has_prefix (*text, quotes[i][0]) ? *text + strlen (quotes[i][0]) : NULL;
      const char *end = start != NULL ? strstr (start, quotes[i][1]) : NULL;

      if (end != NULL)
        {
          rk_text_take (value, g_strndup (start, end - start));
          *text = skip_while (end + strlen (quotes[i][1]), TRUE);
          return TRUE;
        }
    }
  return FALSE;
}

/* Whether @text, which follows “at”, was meant for a time. Then a bad one is refused, since sending
 * its message at once is the worse mistake. */
static gboolean
starts_like_time (const char *text)
{
  g_autofree char *first = take_word (&text);
  g_autofree char *second = take_word (&text);

  return rk_text_matches (first, START_OF_TIME) || rk_text_matches (second, CLOCK_WORD);
}

/* Whether @word, though it could lengthen the whole time that begins at @start, begins the message:
 * as in "+2h 30 tests fail" and "9:00 we ship". */
static gboolean
starts_message (const char *start, const char *word)
{
  g_autofree char *plain = take_word (&word);

  return rk_text_matches (plain, "^(?:we|z)$")
         || (rk_text_matches (plain, "^[0-9]+$") && (*start == '+' || (guchar) *start >= 0x80));
}

/* The longest run of words that is a time. */
static gboolean
take_bare_time (const char **text, char **value, RkOrder *order, RkTime now)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_utc ();
  const char *start = *text;
  const char *end = start;
  gboolean is_unclear = FALSE;
  RkTime time;

  for (int n_words = 0; n_words < MOST_WORDS_OF_TIME && *end != '\0'; n_words++)
    {
      const char *word = skip_while (end, TRUE);
      gboolean follows_time = n_words > 0 && *text == word;
      g_autofree char *words = NULL;

      end = skip_while (word, FALSE);
      /* As in "+2h a second pass". */
      if (follows_time && end - word == 1 && g_ascii_tolower (*word) == 'a')
        break;
      if (follows_time && starts_message (start, word))
        continue;

      words = g_strndup (start, end - start);
      if (end - start < LONGEST_PHRASE
          && (rk_time_parse (words, now, zone, RK_PARSE_ALLOW_PAST | RK_PARSE_ALLOW_DAY, &time,
                             NULL)
              || (n_words == 0 && starts_like_time (start))))
        {
          is_unclear = follows_time && rk_text_matches (words, DAY_OR_WORD);
          rk_text_set (value, words);
          *text = skip_while (end, TRUE);
        }
    }
  if (is_unclear)
    rk_text_set (&order->unclear_time, *value);
  return *text != start;
}

/* The word that @text begins with, up to any equals sign, if it is written as an option is. */
static char *
get_option_name (const char *text)
{
  g_autofree char *word = take_word (&(const char *){ text });
  gsize n_dashes = strspn (word, "-");

  word[strcspn (word, "=")] = '\0';
  return (n_dashes == 1 || n_dashes == 2) && g_ascii_isalpha (word[n_dashes])
             ? g_strdup (word + n_dashes)
             : NULL;
}

/* A keyboard may turn two hyphens into a dash, but one hyphen may begin an item of a list. */
static gboolean
has_option_mark (const char *text, const char *name)
{
  return text[0] != '-' || text[1] == '-' || strchr (name, '-') != NULL;
}

static const Option *
look_up (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    if (g_strcmp0 (name, options[i].name) == 0)
      return &options[i];
  return NULL;
}

static gboolean
starts_like_option (const char *text)
{
  g_autofree char *name = get_option_name (text);

  return name != NULL
         && (has_option_mark (text, name) || name[1] == '\0' || look_up (name) != NULL);
}

/* The option that @text begins with, or NULL. Sets @rest to its value, or to what follows it. */
static const Option *
find_option (const char *text, const char **rest)
{
  const char *end = skip_while (text, FALSE);
  const char *equals = memchr (text, '=', end - text);
  g_autofree char *name = get_option_name (text);
  const Option *option = look_up (name);

  *rest = equals != NULL ? equals + 1 : skip_while (end, TRUE);
  return option != NULL && has_option_mark (text, name)
                 && (equals == NULL || option->kind != OPTION_FLAG)
             ? option
             : NULL;
}

/* A bad value is taken all the same, so that it is refused. */
static void
take_value (const char **text, const Option *option, RkOrder *order, RkTime now)
{
  char **value = G_STRUCT_MEMBER_P (&order->options, option->offset);
  const char *end = skip_while (*text, FALSE);

  if (take_quoted (text, value)
      || (option->kind == OPTION_TIME && take_bare_time (text, value, order, now)))
    return;
  rk_text_take (value, g_strndup (*text, end - *text));
  *text = skip_while (end, TRUE);
}

/* With no dashes, “at” is an option only in front of a time, and only once. */
static gboolean
take_plain_at (const char **text, RkOrder *order, RkTime now)
{
  const char *rest = *text;
  g_autofree char *word = take_word (&rest);
  char **at = &order->options.at;

  if (!g_str_equal (word, "at") || *at != NULL || order->options.next_window
      || !(take_quoted (&rest, at) || take_bare_time (&rest, at, order, now)))
    return FALSE;
  *text = rest;
  return TRUE;
}

static gboolean
take_option (const char **text, RkOrder *order, RkTime now)
{
  const char *rest;
  const Option *option = find_option (*text, &rest);

  if (option == NULL)
    return take_plain_at (text, order, now);
  *text = rest;
  if (option->kind == OPTION_FLAG)
    G_STRUCT_MEMBER (gboolean, &order->options, option->offset) = TRUE;
  else
    take_value (text, option, order, now);
  return TRUE;
}

/* A mistyped option is refused, since its message would go at once and with no bound. “--” is
 * dropped only where it keeps the next word from being an option. */
static const char *
take_options (const char *text, RkOrder *order, RkTime now)
{
  const char *rest;
  g_autofree char *word = NULL;

  while (take_option (&text, order, now))
    continue;
  rest = text;
  word = take_word (&rest);
  if (starts_like_option (text))
    order->refused_option = g_strndup (text, skip_while (text, FALSE) - text);
  return g_str_equal (word, "--") && starts_like_option (rest) ? rest : text;
}

static void
parse_delay (const char *text, RkOrder *order, RkTime now)
{
  static const char *const verbs[] = {
    "", "help", "--help", "list", "cancel", "edit", "retry", NULL
  };
  const char *rest = text;
  g_autofree char *verb = take_word (&rest);
  gboolean is_alone = *rest == '\0';
  gboolean has_only_option =
      starts_like_option (rest) && *skip_while (skip_while (rest, FALSE), TRUE) == '\0';
  g_autofree char *id = take_word (&rest);
  gboolean has_id = rk_text_matches (id, JOB_ID);

  if (is_alone && g_str_equal (verb, "list"))
    order->verb = RK_ORDER_LIST;
  else if ((is_alone || has_only_option) && rk_text_index (verbs, verb) >= 0)
    order->verb = RK_ORDER_HELP;
  else if (has_id && *rest == '\0' && (g_str_equal (verb, "cancel") || g_str_equal (verb, "retry")))
    order->verb = *verb == 'c' ? RK_ORDER_CANCEL : RK_ORDER_RETRY;
  else
    {
      order->verb = has_id && g_str_equal (verb, "edit") ? RK_ORDER_EDIT : RK_ORDER_DELAY;
      text = order->verb == RK_ORDER_EDIT ? rest : text;
      order->text = g_strdup (take_options (text, order, now));
    }
  if (order->verb >= RK_ORDER_EDIT)
    order->job = g_steal_pointer (&id);
}

static void
parse_rekindle (const char *text, RkOrder *order)
{
  static const char *const verbs[] = { "status", "log", "allow-close", "uninstall", NULL };
  g_autofree char *first = take_word (&text);
  g_autofree char *second = take_word (&text);
  int value = rk_text_index (rk_gear_value_names, first);
  int scope = *second != '\0' ? rk_text_index (rk_scope_names, second) : RK_SCOPE_TASK;
  int verb = *first != '\0' ? rk_text_index (verbs, first) : 0;

  order->verb = RK_ORDER_HELP;
  if (value >= 0 && scope >= 0 && *text == '\0')
    *order = (RkOrder){ RK_ORDER_GEAR, .scope = scope, .value = value };
  else if (verb >= 0 && *second == '\0')
    order->verb = RK_ORDER_STATUS + verb;
}

/* Those of Codex Quota Relay. Each is a command only as a whole prompt. */
static void
parse_phrase (const char *prompt, RkOrder *order)
{
  static const char *const scopes[] = { "任务", "session", "项目", "全部项目", NULL };
  g_autofree char *plain = strlen (prompt) < LONGEST_PHRASE && strstr (prompt, "自动档") != NULL
                               ? rk_text_normalize (prompt)
                               : NULL;
  g_auto (GStrv) parts =
      plain != NULL
          ? rk_text_match (plain, "^(开启|关闭)自动档(?: ?: ?(任务|session|项目|全部项目))?[。.]?$")
          : NULL;

  if (parts != NULL)
    *order = (RkOrder){ RK_ORDER_GEAR, .scope = MAX (0, rk_text_index (scopes, parts[2])),
                        .value = g_str_equal (parts[1], "开启") ? RK_GEAR_ON : RK_GEAR_OFF };
  else if (g_strcmp0 (plain, "自动档状态") == 0)
    order->verb = RK_ORDER_STATUS;
  else if (g_strcmp0 (plain, "查看自动档日志") == 0)
    order->verb = RK_ORDER_LOG;
  else if (g_strcmp0 (plain, "彻底卸载自动档") == 0)
    order->verb = RK_ORDER_UNINSTALL;
}

RkOrder
rk_order_parse (const char *prompt, char sigil, RkTime now)
{
  const char *rest = skip_while (prompt, TRUE);
  g_autofree char *name = *rest == sigil ? take_word (&rest) : NULL;
  RkOrder order = { 0 };

  if (name == NULL)
    parse_phrase (prompt, &order);
  /* Pasted code may well begin with a variable of that name. */
  else if (*rest == '=')
    return order;
  else if (g_str_equal (name + 1, "delay"))
    parse_delay (rest, &order, now);
  else if (g_str_equal (name + 1, "rekindle"))
    parse_rekindle (rest, &order);
  return order;
}

void
rk_order_clear (RkOrder *order)
{
  g_free (order->text);
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    if (options[i].kind == OPTION_WORD || options[i].kind == OPTION_TIME)
      g_free (G_STRUCT_MEMBER (char *, &order->options, options[i].offset));
  g_free (order->unclear_time);
  g_free (order->refused_option);
  g_free (order->job);
  *order = (RkOrder){ 0 };
}
