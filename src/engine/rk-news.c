#include "engine/rk-news.h"

#include "core/rk-format.h"
#include "core/rk-text.h"

#define MOST_AT_ONCE 5
#define TITLE_COLUMNS 50
#define BODY_COLUMNS 200

/* The others may be a path, or an error that quotes the conversation. */
static gboolean
has_plain_detail (RkReason reason)
{
  return reason == RK_REASON_NO_CLI || reason == RK_REASON_KEY_BILLING
         || reason == RK_REASON_RESERVE || reason == RK_REASON_MODEL_STOP
         || reason == RK_REASON_WINDOW_FILLS || reason == RK_REASON_WEEK_FILLS;
}

static char *
compose_title (const RkJob *job, gboolean shows_text)
{
  if (job == NULL)
    return g_strdup ("Rekindle");
  if (shows_text)
    return rk_job_summary (job, TITLE_COLUMNS);
  return g_strdup_printf ("%s %s · %s", rk_job_kind_label (job->kind), job->id, job->account);
}

RkNews *
rk_news_new (const RkLogEntry *entry, const RkJob *job, GTimeZone *zone, gboolean shows_text)
{
  gboolean shows_detail = shows_text || entry->detail == NULL || has_plain_detail (entry->reason);
  g_autofree char *event = rk_format_event (entry->reason, shows_detail ? entry->detail : "…",
                                            entry->at, entry->until, zone);
  g_autofree char *more = shows_detail ? rk_reason_cure (entry->reason, entry->detail) : NULL;
  g_autofree char *first_line = rk_text_summary (event, BODY_COLUMNS);
  g_autofree char *second_line = NULL;
  RkNews *news = g_new0 (RkNews, 1);

  if (entry->reason == RK_REASON_FINISHED && job != NULL && shows_text)
    rk_text_set (&more, job->reply);
  if (more != NULL)
    second_line = rk_text_summary (more, BODY_COLUMNS);
  news->title = compose_title (job, shows_text);
  news->body = g_strjoin ("\n", first_line, second_line, NULL);
  news->is_urgent =
      rk_reason_state (entry->reason) == RK_JOB_NEEDS_YOU || rk_reason_is_costly (entry->reason);
  return news;
}

void
rk_news_free (RkNews *news)
{
  g_free (news->title);
  g_free (news->body);
  g_free (news);
}

static gboolean
replaces (const RkLogEntry *later, const RkLogEntry *entry)
{
  if (entry->job == NULL || entry->reason == RK_REASON_MISSED)
    return later->reason == entry->reason && g_strcmp0 (later->detail, entry->detail) == 0;
  return g_strcmp0 (later->job, entry->job) == 0;
}

gboolean
rk_news_is_superseded (const GPtrArray *entries, guint index)
{
  const RkLogEntry *entry = entries->pdata[index];

  /* Money is always worth its own notification. */
  if (rk_reason_is_costly (entry->reason))
    return FALSE;
  for (guint i = index + 1; i < entries->len; i++)
    if (replaces (entries->pdata[i], entry))
      return TRUE;
  return index + MOST_AT_ONCE < entries->len;
}
