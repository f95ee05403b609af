#include "core/rk-quota.h"

#include "core/rk-rule.h"
#include "core/rk-text.h"

#define QUIET_BEFORE_RESET (RK_QUOTA_CACHE + 10)

const char *const rk_limit_names[] = { "none",         "five_hour", "weekly",
                                       "model_weekly", "limit",     "spend",
                                       "auth",         "transient", NULL };
const char *const rk_credits_names[] = { "unknown", "off", "on", NULL };
const char *const rk_source_names[] = { "reading", "transcript", "run", NULL };

static void
put (RkQuota *quota, const RkWindow *window)
{
  RkWindow *known = (RkWindow *) rk_quota_find (quota, window->kind, window->model);

  if (known != NULL)
    *known = *window;
  else
    g_array_append_val (quota->windows, *window);
}

static gboolean
outlives_reading (const RkWindow *known, const RkWindow *read, RkTime at)
{
  if (known->source == RK_SOURCE_READING || rk_window_end (known) < at
      || known->seen_at > at + RK_HOUR)
    return FALSE;
  /* The reading may come from a cache that is older than the report. */
  if (at - known->seen_at <= RK_QUOTA_CACHE)
    return read == NULL || read->used < known->used;
  /* Readings do not list every limit, and one that refused us is real. */
  return read == NULL && known->source == RK_SOURCE_RUN && known->kind == RK_LIMIT_MODEL;
}

static gboolean
is_full_with_no_reset (const RkWindow *window)
{
  return window->used >= 100 && window->resets_at == 0;
}

/* Another reading that says the same must not put off the try after five hours. */
static void
keep_wait (RkQuota *quota, const RkWindow *known)
{
  for (guint i = 0; is_full_with_no_reset (known) && i < quota->windows->len; i++)
    {
      RkWindow *window = &g_array_index (quota->windows, RkWindow, i);

      if (is_full_with_no_reset (window))
        window->full_since = MAX (window->full_since, rk_window_end (known) - RK_WINDOW_LENGTH);
    }
}

gboolean
rk_limit_is_usage (RkLimitKind kind)
{
  return kind != RK_LIMIT_NONE && kind <= RK_LIMIT_SPEND;
}

RkTime
rk_window_end (const RkWindow *window)
{
  if (window->resets_at != 0)
    return window->resets_at;
  return (window->full_since != 0 ? window->full_since : window->seen_at) + RK_WINDOW_LENGTH;
}

gboolean
rk_window_applies (const RkWindow *window, const char *model)
{
  if (window->kind != RK_LIMIT_MODEL || model == NULL)
    return window->kind != RK_LIMIT_MODEL;
  /* A family's name, such as Opus, is part of its models' names. One with a version is whole. */
  if (strpbrk (window->model, "0123456789") == NULL)
    return rk_text_contains_folded (model, window->model);
  return g_ascii_strncasecmp (model, window->model, sizeof window->model - 1) == 0;
}

void
rk_quota_init (RkQuota *quota)
{
  *quota = (RkQuota){ .windows = g_array_new (FALSE, TRUE, sizeof (RkWindow)) };
}

void
rk_quota_clear (RkQuota *quota)
{
  g_clear_pointer (&quota->windows, g_array_unref);
}

const RkWindow *
rk_quota_find (const RkQuota *quota, RkLimitKind kind, const char *model)
{
  for (guint i = 0; i < quota->windows->len; i++)
    {
      const RkWindow *window = &g_array_index (quota->windows, RkWindow, i);

      if (window->kind == kind
          && (kind != RK_LIMIT_MODEL || g_ascii_strcasecmp (window->model, model) == 0))
        return window;
    }
  return NULL;
}

gboolean
rk_quota_lacks_five_hours (const RkQuota *quota)
{
  return quota->read_at != 0 && rk_quota_find (quota, RK_LIMIT_FIVE_HOUR, NULL) == NULL;
}

void
rk_quota_take_reading (RkQuota *quota, const RkQuota *reading, RkTime at)
{
  g_autoptr (GArray) before = g_steal_pointer (&quota->windows);

  quota->windows = g_array_copy (reading->windows);
  for (guint i = 0; i < quota->windows->len; i++)
    g_array_index (quota->windows, RkWindow, i).seen_at = at;
  for (guint i = 0; i < before->len; i++)
    {
      const RkWindow *known = &g_array_index (before, RkWindow, i);

      if (outlives_reading (known, rk_quota_find (reading, known->kind, known->model), at))
        put (quota, known);
      keep_wait (quota, known);
    }

  if (reading->credits != RK_CREDITS_UNKNOWN
      && (quota->credits != RK_CREDITS_ON || at - quota->reported_at > RK_QUOTA_CACHE))
    quota->credits = reading->credits;
  quota->read_at = at;
}

void
rk_quota_take_report (RkQuota *quota, const RkQuota *report, RkTime at)
{
  for (guint i = 0; i < report->windows->len; i++)
    {
      RkWindow window = g_array_index (report->windows, RkWindow, i);

      window.seen_at = at;
      window.source = RK_SOURCE_RUN;
      put (quota, &window);
    }
  if (report->credits != RK_CREDITS_UNKNOWN)
    quota->credits = report->credits;
  quota->reported_at = at;
}

void
rk_quota_take_records (RkQuota *quota, const RkQuota *records)
{
  /* A record that was taken in before must not bring back credits that a retry has waived. */
  gboolean is_news = records->windows->len == 0;

  for (guint i = 0; i < records->windows->len; i++)
    {
      const RkWindow *window = &g_array_index (records->windows, RkWindow, i);
      const RkWindow *known = rk_quota_find (quota, window->kind, window->model);

      if (window->seen_at <= (known != NULL ? known->seen_at : quota->read_at))
        continue;
      put (quota, window);
      is_news = TRUE;
    }
  if (is_news && records->credits == RK_CREDITS_ON)
    quota->credits = RK_CREDITS_ON;
}

void
rk_quota_take_limit (RkQuota *quota, const RkLimit *limit, RkSource source)
{
  RkWindow window = { .kind = limit->kind,
                      .used = 100,
                      .resets_at = limit->resets_at,
                      .seen_at = limit->seen_at,
                      .source = source };
  gboolean is_old = limit->seen_at <= quota->reported_at
                    || limit->seen_at < quota->read_at - RK_QUOTA_CACHE
                    || rk_window_end (&window) < quota->read_at;

  /* No wait clears a spend cap that names no reset. */
  if (!rk_limit_is_usage (limit->kind) || (limit->kind == RK_LIMIT_SPEND && limit->resets_at == 0))
    return;
  if (source != RK_SOURCE_RUN && is_old)
    return;

  g_strlcpy (window.model, limit->model, sizeof window.model);
  put (quota, &window);
  keep_wait (quota, &window);
  if (quota->credits == RK_CREDITS_UNKNOWN)
    quota->credits = limit->credits;
  quota->reported_at = MAX (quota->reported_at, limit->seen_at);
}

const RkWindow *
rk_quota_find_full (const RkQuota *quota, const char *model, double ceiling)
{
  const RkWindow *last = NULL;

  for (guint i = 0; i < quota->windows->len; i++)
    {
      const RkWindow *window = &g_array_index (quota->windows, RkWindow, i);

      if (rk_window_applies (window, model) && window->used >= ceiling
          && (last == NULL || rk_window_end (window) > rk_window_end (last)))
        last = window;
    }
  return last;
}

RkTime
rk_quota_next_safe_reading (const RkQuota *quota, RkTime time, double ceiling)
{
  RkTime safe = time;

  for (guint i = 0; i < quota->windows->len; i++)
    {
      const RkWindow *window = &g_array_index (quota->windows, RkWindow, i);

      if (window->used >= ceiling && time <= window->resets_at
          && time >= window->resets_at - QUIET_BEFORE_RESET)
        safe = MAX (safe, window->resets_at + 1);
    }
  return safe;
}
