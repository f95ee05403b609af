#include "agents/codex/rk-codex-private.h"

#include "agents/rk-line-file.h"
#include "agents/rk-transcripts.h"
#include "core/rk-text.h"

#define SHELL_TOOL "exec_command"
#define PATCH_TOOL "apply_patch"

/* How a tool's output begins when it was not allowed, or ends when the sandbox stopped it. */
#define DENIAL                                                                                     \
  "^(?:\\w+ failed[^\\n]*Rejected\\(|approval request failed|approval policy is |patch rejected"   \
  "|[\\w ]*rejected by user)"                                                                      \
  "|^(?:.*\\n){0,3}Process exited with code [1-9](?s:.*): Read-only file system\\s*$"

struct RkCodexTrace
{
  RkOutcome *outcome;
  char *wanted;      /* the prompt's start, or NULL */
  GHashTable *tools; /* call id → tool name */
  JsonObject *quota; /* the turn's last figures */
  gboolean is_in_turn;
  gboolean is_empty; /* Nothing has been said since the turn began. */
};

static void
take_call (RkCodexTrace *trace, JsonObject *call)
{
  const char *id = rk_json_string (call, "call_id");
  const char *tool = rk_json_string (call, "name");
  const char *text = rk_json_string (call, "arguments");
  g_autoptr (JsonObject) arguments =
      text != NULL ? rk_json_parse (text, strlen (text), NULL) : NULL;

  if (id != NULL)
    g_hash_table_insert (trace->tools, g_strdup (id), g_strdup (tool));
  rk_outcome_take_call (trace->outcome, tool, rk_json_string (arguments, "cmd"));
}

static void
take_output (RkCodexTrace *trace, JsonObject *output)
{
  const char *id = rk_json_string (output, "call_id");
  const char *text = rk_json_string (output, "output");

  if (id != NULL && text != NULL
      && g_regex_match_simple (DENIAL, text, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT))
    rk_tools_add (&trace->outcome->denied, g_hash_table_lookup (trace->tools, id));
}

/* A tool that a script of the model's has called shows only in this way. */
static void
take_item (RkOutcome *outcome, JsonObject *item)
{
  JsonObject *changes = rk_json_object (item, "changes");
  g_autoptr (GList) paths = changes != NULL ? json_object_get_members (changes) : NULL;
  gboolean is_command = rk_json_is (item, "type", "CommandExecution");

  /* A command whose approval failed has never been started. */
  if (rk_json_is (item, "status", "declined")
      || (is_command && rk_json_is (item, "status", "failed")
          && !json_object_has_member (item, "exit_code")))
    rk_tools_add (&outcome->denied, is_command ? SHELL_TOOL : PATCH_TOOL);

  for (GList *path = paths; path != NULL && rk_json_is (item, "status", "completed");
       path = path->next)
    rk_outcome_add_file (outcome, path->data);
}

/* Returns FALSE if it is the end of what is traced. */
static gboolean
take_prompt (RkCodexTrace *trace, JsonObject *record)
{
  RkOutcome *outcome = trace->outcome;

  /* What is typed during a turn only steers it. */
  if (trace->wanted != NULL && trace->is_in_turn)
    return TRUE;
  outcome->prompted = TRUE;
  if (trace->wanted == NULL)
    rk_text_take (&outcome->prompt, rk_codex_get_text (record));
  if (trace->wanted == NULL)
    outcome->ending = RK_ENDING_CUT_OFF;
  else if (outcome->ending != RK_ENDING_FINISHED)
    outcome->ending = RK_ENDING_USER;
  return trace->wanted == NULL;
}

static void
take_ending (RkCodexTrace *trace, JsonObject *record, RkCodexKind kind)
{
  RkOutcome *outcome = trace->outcome;
  g_autofree char *text = rk_codex_get_text (record);

  trace->is_in_turn = FALSE;
  if (kind == RK_CODEX_TURN_ERROR)
    rk_outcome_take_error (outcome, rk_codex_get_limit (record, trace->quota), text);
  else if (kind == RK_CODEX_INTERRUPT)
    outcome->ending = RK_ENDING_USER;
  else if (outcome->ending == RK_ENDING_CUT_OFF && (outcome->replied || trace->wanted == NULL))
    outcome->ending = RK_ENDING_FINISHED;
  else if (outcome->ending == RK_ENDING_CUT_OFF)
    rk_outcome_take_error (outcome, (RkLimit){ 0 }, NULL);
}

/* A turn is on record before its prompt, which waits for the hooks. */
static void
seek_prompt (RkCodexTrace *trace, JsonObject *record, RkCodexKind kind, char *text)
{
  RkOutcome *outcome = trace->outcome;

  outcome->recorded = trace->is_in_turn =
      kind == RK_CODEX_PROMPT && g_str_has_prefix (g_strchug (text), trace->wanted);
  if (kind == RK_CODEX_TURN_START
      && rk_json_is (record, "payload.turn_attribution.turn_trigger", "exec"))
    rk_text_set (&outcome->turn, rk_json_string (record, "payload.turn_id"));
  else if (kind == RK_CODEX_TURN_START || kind >= RK_CODEX_TURN_END
           || (kind == RK_CODEX_PROMPT && !outcome->recorded))
    g_clear_pointer (&outcome->turn, g_free);
}

static gboolean
take_line (const char *line, gsize length, gpointer trace)
{
  g_autoptr (JsonObject) record = rk_codex_parse (line, length);

  return rk_codex_trace_take (trace, record);
}

RkCodexTrace *
rk_codex_trace_new (const char *prompt, RkOutcome *outcome)
{
  RkCodexTrace *trace = g_new0 (RkCodexTrace, 1);

  trace->outcome = outcome;
  trace->wanted = rk_transcripts_get_prompt_start (prompt);
  trace->tools = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return trace;
}

void
rk_codex_trace_free (RkCodexTrace *trace)
{
  g_free (trace->wanted);
  g_hash_table_unref (trace->tools);
  g_clear_pointer (&trace->quota, json_object_unref);
  g_free (trace);
}

gboolean
rk_codex_trace_take (RkCodexTrace *trace, JsonObject *record)
{
  RkOutcome *outcome = trace->outcome;
  RkCodexKind kind = rk_codex_classify (record);
  g_autofree char *text =
      kind == RK_CODEX_PROMPT || kind == RK_CODEX_MESSAGE ? rk_codex_get_text (record) : NULL;

  if (trace->wanted != NULL && !outcome->recorded)
    {
      seek_prompt (trace, record, kind, text);
      return TRUE;
    }

  if (kind == RK_CODEX_TURN_START || kind == RK_CODEX_QUOTA)
    {
      g_clear_pointer (&trace->quota, json_object_unref);
      trace->quota = kind == RK_CODEX_QUOTA ? json_object_ref (record) : NULL;
      trace->is_in_turn &= kind == RK_CODEX_QUOTA;
    }
  else if (kind == RK_CODEX_TOOL_CALL)
    take_call (trace, rk_json_object (record, "payload"));
  else if (kind == RK_CODEX_TOOL_OUTPUT)
    take_output (trace, rk_json_object (record, "payload"));
  else if (kind == RK_CODEX_TOOL_ITEM)
    take_item (outcome, rk_json_object (record, "payload.item"));
  else if (kind == RK_CODEX_MESSAGE)
    rk_outcome_take_text (outcome, text);
  else if (kind > RK_CODEX_TURN_END || (kind == RK_CODEX_TURN_END && !trace->is_empty))
    take_ending (trace, record, kind);
  trace->is_empty = kind == RK_CODEX_TURN_START || (trace->is_empty && kind < RK_CODEX_PROMPT);
  return kind != RK_CODEX_PROMPT || take_prompt (trace, record);
}

void
rk_codex_trace (const char *transcript, gint64 offset, const char *prompt, RkOutcome *outcome)
{
  g_autoptr (RkCodexTrace) trace = rk_codex_trace_new (prompt, outcome);

  outcome->length = rk_line_file_read_rest (transcript, offset, take_line, trace);
}
