#include "agents/codex/rk-codex-private.h"

#include "agents/rk-line-file.h"

/* Finding the other threads that are at work takes a walk through all rollouts. */
#define SURVEY_INTERVAL (2 * G_TIME_SPAN_SECOND)

struct RkCodexFollower
{
  const char *home;
  const RkRun *run;
  RkOutcome *outcome;
  RkCodexTrace *trace; /* NULL once the thread has moved on to another prompt */
  char *path;
  gint64 offset;
  RkLines lines;
  RkTime since;
  gint64 surveyed_at;
  gboolean must_stop;
};

static void
report (RkCodexFollower *self, const RkQuota *quota)
{
  if (quota->windows->len > 0 && !self->run->on_quota (quota, FALSE, self->run->data))
    self->must_stop = TRUE;
}

static gboolean
take_line (const char *line, gsize length, gpointer data)
{
  RkCodexFollower *self = data;
  g_autoptr (JsonObject) record = rk_codex_parse (line, length);
  g_auto (RkQuota) quota = { 0 };

  if (self->trace != NULL && !rk_codex_trace_take (self->trace, record))
    g_clear_pointer (&self->trace, rk_codex_trace_free);
  if (rk_codex_classify (record) != RK_CODEX_QUOTA)
    return TRUE;

  rk_quota_init (&quota);
  rk_codex_take_quota (record, &quota);
  report (self, &quota);
  return TRUE;
}

/* A sub-agent's use is recorded only in its own rollout, and this one may be silent meanwhile. */
static void
survey (RkCodexFollower *self)
{
  g_auto (RkQuota) quota = { 0 };

  self->surveyed_at = g_get_monotonic_time ();
  rk_quota_init (&quota);
  rk_codex_read_recent_quota (self->home, self->since, &quota);
  if (rk_quota_find_full (&quota, NULL, self->run->ceiling) != NULL)
    report (self, &quota);
}

RkCodexFollower *
rk_codex_follower_new (const RkProgram *program, const RkRun *run, RkOutcome *outcome)
{
  RkCodexFollower *self = g_new0 (RkCodexFollower, 1);

  self->home = program->config_folder;
  self->run = run;
  self->outcome = outcome;
  self->trace = rk_codex_trace_new (run->prompt, outcome);
  self->since = rk_time_now () + 1;
  if (run->known == NULL)
    return self;

  /* A resume unpacks a compressed rollout. */
  self->path = g_strdup (run->known->transcript);
  self->offset = run->known->length;
  if (g_str_has_suffix (self->path, RK_PACKED_SUFFIX))
    self->path[strlen (self->path) - strlen (RK_PACKED_SUFFIX)] = '\0';
  return self;
}

void
rk_codex_follower_free (RkCodexFollower *self)
{
  g_clear_pointer (&self->trace, rk_codex_trace_free);
  g_free (self->path);
  rk_lines_clear (&self->lines);
  g_free (self);
}

gboolean
rk_codex_follow (RkCodexFollower *self)
{
  g_autoptr (GInputStream) file = NULL;
  gint64 modified_at;
  gint64 length;

  if (self->path == NULL && self->outcome->session != NULL)
    self->path = rk_codex_find_rollout (self->home, self->outcome->session);
  if (self->path != NULL)
    file = rk_line_file_open (self->path, &length, &modified_at);
  if (file != NULL && length > self->offset)
    {
      rk_line_file_feed (file, self->offset, length, &self->lines, take_line, self);
      self->offset = length;
    }

  if (self->run->ceiling != 0 && !self->must_stop
      && g_get_monotonic_time () - self->surveyed_at > SURVEY_INTERVAL)
    survey (self);
  return !self->must_stop;
}
