#include "agents/codex/rk-codex-private.h"

#include "agents/rk-line-file.h"
#include "agents/rk-peek.h"
#include "agents/rk-transcripts.h"
#include "core/rk-text.h"

#define HEAD_WITH_PROMPT ((gsize) 1024 * 1024)

/* What has been found so far. Only lines that may add to it are parsed. */
typedef struct
{
  JsonObject *meta;
  char *first_prompt;
  gsize n_read;

  /* From the end. */
  JsonObject *settings;
  JsonObject *last;  /* the record that says where the last turn stands */
  JsonObject *quota; /* that came with it, if it is an error */
  gboolean is_past_turn;
  gboolean has_seen_turn;
  RkTime starting_at; /* of a later turn in which nothing has been said yet */
} Scan;

static const char *const settings_marks[] = { "\"turn_context\"", "\"thread_settings_applied\"",
                                              NULL };
static const char *const prompt_marks[] = { "\"UserMessage\"", "\"user_message\"", NULL };

static void
clear_scan (Scan *scan)
{
  g_clear_pointer (&scan->meta, json_object_unref);
  g_clear_pointer (&scan->settings, json_object_unref);
  g_clear_pointer (&scan->last, json_object_unref);
  g_clear_pointer (&scan->quota, json_object_unref);
  g_free (scan->first_prompt);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Scan, clear_scan)

static gboolean
is_sub_agent (JsonObject *meta)
{
  return rk_json_is (meta, "thread_source", "subagent") || rk_json_object (meta, "source") != NULL;
}

static gboolean
scan_from_start (const char *line, gsize length, gpointer data)
{
  Scan *scan = data;
  g_autoptr (JsonObject) record =
      scan->meta == NULL
              || rk_line_contains_any (line, MIN (length, RK_CODEX_TYPES_END), prompt_marks)
          ? rk_json_skim (line, length)
          : NULL;

  if (scan->meta == NULL && rk_json_is (record, "type", "session_meta")
      && rk_json_object (record, "payload") != NULL)
    scan->meta = json_object_ref (rk_json_object (record, "payload"));
  else if (rk_codex_classify (record) == RK_CODEX_PROMPT)
    scan->first_prompt = rk_codex_get_text (record);

  scan->n_read += length;
  return scan->meta != NULL && !is_sub_agent (scan->meta) && scan->first_prompt == NULL
         && scan->n_read < HEAD_WITH_PROMPT;
}

/* A change in the terminal client is recorded at once, and so may follow the last turn. */
static void
take_settings (Scan *scan, JsonObject *record)
{
  JsonObject *settings = rk_json_object (record, "payload.thread_settings");

  if (settings == NULL)
    settings = rk_json_object (record, "payload");
  if (scan->settings == NULL && settings != NULL)
    scan->settings = json_object_ref (settings);
}

static void
take_turn (Scan *scan, JsonObject *record, RkCodexKind kind)
{
  /* Older versions end a turn in the usual way after its error. */
  gboolean is_cause = kind == RK_CODEX_TURN_ERROR && rk_json_is (record, "payload.type", "error")
                      && rk_codex_classify (scan->last) == RK_CODEX_TURN_END;
  /* A prompt that a hook blocks leaves an empty turn, which changes nothing. */
  gboolean is_empty =
      kind == RK_CODEX_TURN_START
      && (scan->last == NULL || rk_codex_classify (scan->last) == RK_CODEX_TURN_END);

  if (is_empty && !scan->has_seen_turn)
    scan->starting_at = rk_codex_get_time (record);
  scan->has_seen_turn |= is_empty || kind >= RK_CODEX_PROMPT;
  if (is_cause || is_empty)
    g_clear_pointer (&scan->last, json_object_unref);
  if (is_empty)
    return;
  if (scan->last == NULL && kind >= RK_CODEX_PROMPT)
    scan->last = json_object_ref (record);
  else if (scan->last != NULL && kind == RK_CODEX_QUOTA)
    scan->quota = json_object_ref (record);
  else if (scan->last != NULL && (kind >= RK_CODEX_PROMPT || kind == RK_CODEX_TURN_START))
    scan->is_past_turn = TRUE;
  scan->is_past_turn |= scan->quota != NULL;
}

/* After a compaction, the last usage is the program's estimate of what is left. */
static gboolean
scan_for_context (const char *line, gsize length, gpointer data)
{
  const char *end = line + length;
  const char *payload = rk_peek_first_object (line, end, "payload");
  gint64 *tokens = data;

  if (rk_peek_is (payload, end, "type", "token_count"))
    *tokens =
        rk_peek_count (rk_peek_last_object (payload, end, "last_token_usage"), end, "total_tokens");
  return *tokens == 0;
}

static gboolean
scan_from_end (const char *line, gsize length, gpointer data)
{
  Scan *scan = data;
  g_autoptr (JsonObject) record =
      !scan->is_past_turn
              || rk_line_contains_any (line, MIN (length, RK_CODEX_TYPES_END), settings_marks)
          ? rk_codex_parse (line, length)
          : NULL;
  RkCodexKind kind = rk_codex_classify (record);

  if (kind == RK_CODEX_SETTINGS)
    take_settings (scan, record);
  else if (!scan->is_past_turn)
    take_turn (scan, record, kind);
  return !scan->is_past_turn || scan->settings == NULL;
}

static void
describe_settings (const Scan *scan, RkSession *session, RkCodexClues *clues)
{
  const char *folder = rk_json_string (scan->settings, "cwd");
  const char *provider = rk_json_string (scan->meta, "model_provider");

  session->title = rk_transcripts_make_title (scan->first_prompt);
  session->folder = g_strdup (folder != NULL ? folder : rk_json_string (scan->meta, "cwd"));
  session->mode = g_strdup (rk_codex_get_mode (scan->settings));
  rk_transcripts_take_word (&session->model, rk_json_string (scan->settings, "model"));
  rk_transcripts_take_word (&session->effort, rk_json_string (scan->settings, "effort"));
  rk_transcripts_take_word (&session->effort, rk_json_string (scan->settings, "reasoning_effort"));
  clues->has_other_provider = provider != NULL && !g_str_equal (provider, RK_CODEX_OWN_PROVIDER);
}

static void
describe_last_turn (const Scan *scan, RkSession *session, RkCodexClues *clues)
{
  RkCodexKind kind = rk_codex_classify (scan->last);
  const char *stamp = rk_json_string (scan->last, "timestamp");
  g_autoptr (GDateTime) time = stamp != NULL ? g_date_time_new_from_iso8601 (stamp, NULL) : NULL;

  if (kind == RK_CODEX_TURN_ERROR)
    session->limit = rk_codex_get_limit (scan->last, scan->quota);
  session->is_finished =
      scan->last == NULL || (kind >= RK_CODEX_TURN_END && session->limit.kind == RK_LIMIT_NONE);
  session->last_turn_at = rk_codex_get_time (scan->last);
  if (session->last_turn_at == 0)
    session->last_turn_at = session->limit.seen_at = session->modified_at;

  clues->starting_at = scan->starting_at;
  clues->is_interrupted = kind == RK_CODEX_INTERRUPT;
  clues->last_turn_at = time != NULL ? rk_codex_to_microseconds (time) : G_MAXINT64;
}

gint64
rk_codex_to_microseconds (GDateTime *time)
{
  return g_date_time_to_unix (time) * G_USEC_PER_SEC + g_date_time_get_microsecond (time);
}

RkSession *
rk_codex_read_rollout (const char *path, RkCodexClues *clues)
{
  g_autoptr (RkSession) session = g_new0 (RkSession, 1);
  g_autoptr (GInputStream) file = rk_line_file_open (path, &session->length, &session->modified_at);
  g_auto (Scan) scan = { 0 };

  if (file != NULL)
    rk_line_file_read (file, 0, session->length, scan_from_start, &scan);
  if (scan.meta == NULL || is_sub_agent (scan.meta))
    return NULL;

  /* A thread that was forked or rewound has its earlier turns in another file. */
  rk_line_file_read_back (file, session->length, scan_from_end, &scan);
  if (scan.last == NULL && rk_json_object (scan.meta, "history_base") == NULL)
    return NULL;

  rk_line_file_read_back (file, session->length, scan_for_context, &session->context_tokens);
  session->transcript = g_strdup (path);
  session->id = rk_codex_get_id (path);
  describe_settings (&scan, session, clues);
  describe_last_turn (&scan, session, clues);
  return g_steal_pointer (&session);
}

JsonObject *
rk_codex_read_settings (const char *path)
{
  gint64 length;
  gint64 modified_at;
  g_autoptr (GInputStream) file = rk_line_file_open (path, &length, &modified_at);
  g_auto (Scan) scan = { .is_past_turn = TRUE };

  if (file != NULL)
    rk_line_file_read_back (file, length, scan_from_end, &scan);
  return g_steal_pointer (&scan.settings);
}
