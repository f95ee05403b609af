#include "agents/codex/rk-codex-private.h"

#include "agents/rk-line-file.h"
#include "agents/rk-transcripts.h"
#include "core/rk-rule.h"
#include "core/rk-text.h"

#define ACCOUNT_LIMIT "codex"
/* Old versions give a window's length a minute short. */
#define LENGTH_TOLERANCE (5 * RK_MINUTE)
#define MOST_ROLLOUTS_READ 16

typedef struct
{
  RkTime since;
  gboolean with_models;
  RkQuota *quota;
} Search;

/* The app server writes in camel case what rollouts write in snake case. */
static double
get_number (JsonObject *object, const char *snake, const char *camel)
{
  return MAX (rk_json_number (object, snake), rk_json_number (object, camel));
}

static const char *
get_string (JsonObject *object, const char *snake, const char *camel)
{
  const char *text = rk_json_string (object, snake);

  return text != NULL ? text : rk_json_string (object, camel);
}

/* NULL for the account's own limit. */
static const char *
get_model (JsonObject *snapshot)
{
  const char *id = get_string (snapshot, "limit_id", "limitId");
  const char *name = get_string (snapshot, "limit_name", "limitName");

  if (id == NULL || g_str_equal (id, ACCOUNT_LIMIT))
    return NULL;
  return rk_text_is_empty (name) ? id : name;
}

/* Either slot may hold either window. */
static RkLimitKind
classify_window (double minutes)
{
  RkTime length = (RkTime) minutes * RK_MINUTE;

  if (ABS (length - RK_WINDOW_LENGTH) <= LENGTH_TOLERANCE)
    return RK_LIMIT_FIVE_HOUR;
  return ABS (length - RK_WEEK) <= LENGTH_TOLERANCE ? RK_LIMIT_WEEKLY : RK_LIMIT_UNSTATED;
}

static gboolean
read_window (JsonObject *snapshot, const char *slot, RkWindow *window)
{
  JsonObject *source = rk_json_object (snapshot, slot);
  g_autofree char *flat_used = g_strconcat (slot, "_used_percent", NULL);
  g_autofree char *flat_length = g_strconcat (slot, "_window_minutes", NULL);
  double reset = get_number (source, "resets_at", "resetsAt");
  double remaining = rk_json_number (source, "resets_in_seconds");

  if (source == NULL)
    {
      window->used = rk_json_number (snapshot, flat_used);
      window->kind = classify_window (rk_json_number (snapshot, flat_length));
      return json_object_has_member (snapshot, flat_used);
    }

  if (reset == 0 && remaining > 0)
    reset = (double) window->seen_at + remaining;
  window->used = get_number (source, "used_percent", "usedPercent");
  window->kind = classify_window (get_number (source, "window_minutes", "windowDurationMins"));
  window->resets_at = (RkTime) CLAMP (reset, 0, (double) RK_NEVER - 1);
  return TRUE;
}

static gboolean
binds_more (const RkWindow *window, const RkWindow *than)
{
  if (window->seen_at != than->seen_at)
    return window->seen_at > than->seen_at;
  if (window->used >= 100 && than->used >= 100)
    return window->resets_at > than->resets_at;
  return window->used > than->used;
}

/* A model can have two windows, of which only the one that would stop it is kept. */
static void
add_window (RkQuota *quota, const RkWindow *window)
{
  RkWindow *known = (RkWindow *) rk_quota_find (quota, window->kind, window->model);

  if (known == NULL)
    g_array_append_val (quota->windows, *window);
  else if (binds_more (window, known))
    *known = *window;
}

static gboolean
take_if_quota (const char *line, gsize length, gpointer data)
{
  Search *search = data;
  g_autoptr (JsonObject) record = rk_line_contains (line, length, "\"token_count\"")
                                      ? rk_json_parse (line, length, NULL)
                                      : NULL;

  if (rk_codex_classify (record) != RK_CODEX_QUOTA)
    return TRUE;
  if (rk_codex_get_time (record) < search->since)
    return FALSE;
  if (!search->with_models && get_model (rk_json_object (record, "payload.rate_limits")) != NULL)
    return TRUE;
  rk_codex_take_quota (record, search->quota);
  return FALSE;
}

void
rk_codex_take_snapshot (JsonObject *snapshot, RkTime seen_at, RkQuota *quota)
{
  static const char *const slots[] = { "primary", "secondary" };
  JsonObject *credits = rk_json_object (snapshot, "credits");
  const char *model = get_model (snapshot);

  if (rk_json_flag (credits, "has_credits") || rk_json_flag (credits, "hasCredits")
      || rk_json_flag (credits, "unlimited"))
    quota->credits = RK_CREDITS_ON;
  else if (credits != NULL && quota->credits == RK_CREDITS_UNKNOWN)
    quota->credits = RK_CREDITS_OFF;

  for (gsize i = 0; snapshot != NULL && i < G_N_ELEMENTS (slots); i++)
    {
      RkWindow window = { .seen_at = seen_at };

      if (!read_window (snapshot, slots[i], &window))
        continue;
      if (model != NULL)
        {
          window.kind = RK_LIMIT_MODEL;
          g_strlcpy (window.model, model, sizeof window.model);
        }
      add_window (quota, &window);
    }
}

void
rk_codex_take_quota (JsonObject *record, RkQuota *quota)
{
  rk_codex_take_snapshot (rk_json_object (record, "payload.rate_limits"),
                          rk_codex_get_time (record), quota);
  for (guint i = 0; i < quota->windows->len; i++)
    g_array_index (quota->windows, RkWindow, i).source = RK_SOURCE_TRANSCRIPT;
}

void
rk_codex_read_last_quota (const char *path, RkTime since, gboolean with_models, RkQuota *quota)
{
  gint64 length;
  gint64 modified_at;
  g_autoptr (GInputStream) file = rk_line_file_open (path, &length, &modified_at);

  if (file != NULL)
    rk_line_file_read_back (file, length, take_if_quota, &(Search){ since, with_models, quota });
}

void
rk_codex_read_recent_quota (const char *home, RkTime since, RkQuota *quota)
{
  /* A record's time is rounded up, and a file's down. */
  g_autoptr (GArray) rollouts = rk_codex_find_rollouts (home, "", since - 1);

  rk_transcripts_sort_newest_first (rollouts);
  for (guint i = 0; i < MIN (rollouts->len, MOST_ROLLOUTS_READ); i++)
    rk_codex_read_last_quota (g_array_index (rollouts, RkTranscript, i).path, since, FALSE, quota);
}
