#pragma once

#include "store/rk-store-log.h"

/* An entry of the log, in words for someone who is not looking at Rekindle. */
typedef struct
{
  char *title;
  char *body;
  gboolean is_urgent;
} RkNews;

/* @job is the entry's, or NULL. Without @shows_text it has nothing that the user or the agent
 * wrote. */
RkNews *rk_news_new (const RkLogEntry *entry, const RkJob *job, GTimeZone *zone,
                     gboolean shows_text);
void rk_news_free (RkNews *news);

/* Whether entry @index of the RkLogEntries is moot, or one too many to tell at once. */
gboolean rk_news_is_superseded (const GPtrArray *entries, guint index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkNews, rk_news_free)
