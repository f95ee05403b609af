#include "agents/claude/rk-claude-private.h"

#include "agents/rk-line-file.h"
#include "agents/rk-transcripts.h"
#include "core/rk-text.h"

/* The program repeats a session's title near the end, but old ones have it only near the start. */
#define TAIL_WITH_TITLES 65536
#define HEAD_WITH_TITLES 262144
#define LONGEST_PROJECT_NAME 200

typedef enum
{
  CUSTOM_TITLE,
  AI_TITLE,
  LAST_PROMPT,
  FIRST_PROMPT,
  N_TITLES,
} Title;

/* What has been found so far, reading from the end. Only lines that may add to it are parsed. */
typedef struct
{
  RkSession *session;
  const char *project;
  char *titles[N_TITLES];
  gsize n_read;
  gboolean has_turn;
  gboolean has_context;
  gboolean has_own_folder;
  gboolean has_first_turn;
  gboolean is_past_wait; /* Notices about auto-continue before this point are out of date. */
} Scan;

static const char *const title_keys[] = { "customTitle", "aiTitle", "lastPrompt" };
static const char *const title_marks[] = { "\"customTitle\"", "\"aiTitle\"", "\"lastPrompt\"" };

static gboolean
may_have_title (const Scan *scan, const char *line, gsize length)
{
  for (Title title = 0; title < FIRST_PROMPT && scan->titles[title] == NULL; title++)
    if (rk_line_contains (line, length, title_marks[title]))
      return TRUE;
  return FALSE;
}

static void
take_titles (Scan *scan, JsonObject *record)
{
  for (Title title = 0; title < FIRST_PROMPT; title++)
    if (scan->titles[title] == NULL)
      scan->titles[title] = rk_transcripts_make_title (rk_json_string (record, title_keys[title]));
}

/* A record's folder follows the shell's cd. The session's own is the one that names the project. */
static void
take_folder (Scan *scan, JsonObject *record)
{
  const char *folder = rk_json_string (record, "cwd");
  g_autofree char *project = NULL;

  if (scan->has_own_folder || rk_text_is_empty (folder))
    return;
  project = rk_claude_name_project (folder);
  scan->has_own_folder = g_ascii_strcasecmp (project, scan->project) == 0;
  rk_text_set (&scan->session->folder, folder);
}

static void
take_notice (Scan *scan, JsonObject *record)
{
  const char *text = rk_json_string (record, "content");

  if (scan->is_past_wait || text == NULL || !rk_json_is (record, "subtype", "informational"))
    return;
  if (g_str_has_prefix (text, "Usage limit reached")
      && rk_text_contains_folded (text, "automatically"))
    scan->session->client.armed_at = rk_time_from_rfc3339 (rk_json_string (record, "timestamp"));
  scan->is_past_wait = scan->session->client.armed_at != 0
                       || g_str_has_prefix (text, "Usage limit reset")
                       || g_str_has_prefix (text, "Automatic continue");
}

/* The replies that a compaction carries over have their usage zeroed. */
static void
take_context (Scan *scan, JsonObject *record, RkTurn turn)
{
  static const char *const parts[] = { "input_tokens", "cache_creation_input_tokens",
                                       "cache_read_input_tokens", "output_tokens" };
  JsonObject *usage = rk_json_object (record, "message.usage");
  double tokens = 0;

  if (scan->has_context || rk_json_flag (record, "isSidechain"))
    return;
  if (rk_json_is (record, "subtype", "compact_boundary"))
    {
      tokens = rk_json_number (record, "compactMetadata.postTokens");
      scan->has_context = TRUE;
    }
  else if (turn == RK_TURN_STEP || turn == RK_TURN_REPLY)
    {
      for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
        tokens += rk_json_number (usage, parts[i]);
      scan->has_context = usage == NULL || tokens > 0;
    }
  scan->session->context_tokens = (gint64) MAX (tokens, 0);
}

static void
take_turn (Scan *scan, JsonObject *record, RkTurn turn)
{
  RkSession *session = scan->session;
  gboolean is_reply = turn == RK_TURN_STEP || turn == RK_TURN_REPLY;

  if (!scan->has_turn)
    {
      scan->has_turn = TRUE;
      session->last_turn_at = rk_time_from_rfc3339 (rk_json_string (record, "timestamp"));
      if (turn == RK_TURN_ERROR)
        session->limit = rk_claude_get_limit (record);
      session->is_finished = turn == RK_TURN_REPLY || turn == RK_TURN_INTERRUPT
                             || (turn == RK_TURN_ERROR && session->limit.kind == RK_LIMIT_NONE);
    }
  scan->is_past_wait |= turn != RK_TURN_ERROR;

  take_folder (scan, record);
  rk_transcripts_take_word (&session->effort, rk_json_string (record, "effort"));
  rk_transcripts_take_word (&session->effort, rk_json_string (record, "perTurnEffort"));
  rk_transcripts_take_word (&session->mode, rk_json_string (record, "permissionMode"));
  if (is_reply)
    {
      rk_transcripts_take_word (&session->model, rk_json_string (record, "requestedModel"));
      rk_transcripts_take_word (&session->model, rk_json_string (record, "message.model"));
    }
}

static gboolean
may_add (const Scan *scan, const char *line, gsize length)
{
  const RkSession *session = scan->session;

  return ((!scan->has_turn || !scan->has_context || session->model == NULL)
          && rk_line_contains (line, length, "\"assistant\""))
         || (!scan->has_context && rk_line_contains (line, length, "\"compact_boundary\""))
         || (!scan->is_past_wait
             && (rk_line_contains (line, length, "\"user\"")
                 || rk_line_contains (line, length, "\"informational\"")))
         || (!scan->has_turn && rk_line_contains (line, length, "\"user\""))
         || (session->model == NULL && rk_line_contains (line, length, "\"modelId\""))
         || (session->mode == NULL && rk_line_contains (line, length, "\"permissionMode\""))
         || may_have_title (scan, line, length);
}

/* These embed whole conversations, and are most of what a short session holds. */
static gboolean
is_request_record (const char *line, gsize length)
{
  static const char start[] = "{\"type\":\"api-request";

  return length >= strlen (start) && memcmp (line, start, strlen (start)) == 0;
}

static gboolean
scan_from_end (const char *line, gsize length, gpointer data)
{
  Scan *scan = data;
  RkSession *session = scan->session;
  g_autoptr (JsonObject) record = !is_request_record (line, length) && may_add (scan, line, length)
                                      ? rk_json_parse (line, length, NULL)
                                      : NULL;
  RkTurn turn = rk_claude_classify (record);

  take_context (scan, record, turn);
  if (turn != RK_TURN_NONE)
    take_turn (scan, record, turn);
  else if (rk_json_is (record, "type", "permission-mode"))
    rk_transcripts_take_word (&session->mode, rk_json_string (record, "permissionMode"));
  else if (rk_json_is (record, "attachment.type", "model") && !rk_json_flag (record, "isSidechain"))
    rk_transcripts_take_word (&session->model,
                              rk_json_string (record, "attachment.identity.modelId"));
  else
    {
      take_notice (scan, record);
      take_titles (scan, record);
    }

  scan->n_read += length;
  return !scan->has_turn || !scan->has_context || session->model == NULL || session->mode == NULL
         || (scan->titles[CUSTOM_TITLE] == NULL && scan->n_read < TAIL_WITH_TITLES);
}

static gboolean
lacks_title (const Scan *scan)
{
  return scan->titles[CUSTOM_TITLE] == NULL && scan->titles[AI_TITLE] == NULL;
}

static gboolean
scan_from_start (const char *line, gsize length, gpointer data)
{
  Scan *scan = data;
  gboolean wants_turn = !scan->has_first_turn && rk_line_contains (line, length, "\"user\"");
  g_autoptr (JsonObject) record =
      wants_turn || may_have_title (scan, line, length) ? rk_json_parse (line, length, NULL) : NULL;

  take_titles (scan, record);
  if (wants_turn && rk_claude_classify (record) == RK_TURN_PROMPT)
    {
      g_autofree char *text = rk_claude_get_text (record);

      scan->has_first_turn = TRUE;
      scan->titles[FIRST_PROMPT] = rk_transcripts_make_title (text);
      take_folder (scan, record);
    }

  scan->n_read += length;
  return !scan->has_first_turn || (lacks_title (scan) && scan->n_read < HEAD_WITH_TITLES);
}

static void
finish (Scan *scan)
{
  RkSession *session = scan->session;

  for (Title title = 0; title < N_TITLES; title++)
    {
      if (rk_text_is_empty (session->title))
        rk_text_set (&session->title, scan->titles[title]);
      g_free (scan->titles[title]);
    }

  /* The model that was refused is the one that the user last chose. */
  if (session->limit.kind == RK_LIMIT_MODEL
      && (session->model == NULL
          || !rk_text_contains_folded (session->model, session->limit.model)))
    rk_text_take (&session->model, g_ascii_strdown (session->limit.model, -1));
  if (session->mode == NULL || g_str_equal (session->mode, "manual"))
    rk_text_set (&session->mode, "default");
  if (session->last_turn_at == 0)
    session->last_turn_at = session->limit.seen_at = session->modified_at;
}

RkSession *
rk_claude_read_transcript (const char *path)
{
  g_autoptr (RkSession) session = g_new0 (RkSession, 1);
  g_autoptr (GInputStream) file = rk_line_file_open (path, &session->length, &session->modified_at);
  g_autofree char *parent = g_path_get_dirname (path);
  g_autofree char *project = g_path_get_basename (parent);
  Scan scan = { .session = session, .project = project };

  if (file == NULL)
    return NULL;

  session->transcript = g_strdup (path);
  session->id = g_path_get_basename (path);
  session->id[strcspn (session->id, ".")] = '\0';

  rk_line_file_read_back (file, session->length, scan_from_end, &scan);
  scan.n_read = 0;
  if (scan.has_turn && (lacks_title (&scan) || !scan.has_own_folder))
    rk_line_file_read (file, 0, session->length, scan_from_start, &scan);
  finish (&scan);
  return scan.has_turn && g_utf8_validate (session->id, -1, NULL) ? g_steal_pointer (&session)
                                                                  : NULL;
}

char *
rk_claude_name_project (const char *folder)
{
  g_autofree char *valid = g_utf8_make_valid (folder, -1);
  GString *name = g_string_new (NULL);

  /* One dash for each UTF-16 unit. A longer name ends in a hash, and so matches no folder. */
  for (const char *p = valid; *p != '\0' && name->len < LONGEST_PROJECT_NAME;
       p = g_utf8_next_char (p))
    if (g_ascii_isalnum (*p))
      g_string_append_c (name, *p);
    else
      g_string_append (name, g_utf8_get_char (p) > 0xffff ? "--" : "-");
  return g_string_free (name, FALSE);
}
