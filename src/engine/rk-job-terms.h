#pragma once

#include "core/rk-state.h"
#include "core/rk-term-options.h"

typedef enum
{
  RK_WISH_AS_IS,
  RK_WISH_YES,
  RK_WISH_NO,
} RkWish;

/* What the user asks of a job. Zero leaves a term at its default or, in an edit, as it is. */
typedef struct
{
  const char *text;
  RkTime at;
  gboolean on_reset; /* Drops the job's time. */
  gboolean next_window;
  gboolean watch;
  gboolean asks_for_leg; /* The next leg goes as if the user had just queued it. */
  gboolean is_from_chat; /* The reply must be quick, and the mode is the one that the chat has. */
  int legs;
  RkTime until; /* RK_NEVER drops the job's stop time. */
  RkWish paid;
  RkWish reserve;
  gboolean sets_hold;
  RkHold hold;
  const char *mode;
  gboolean own_mode; /* Drops a named mode for the session's own. */
  const char *fallback_model;
  const char *on_model_limit;
} RkTerms;

gboolean rk_terms_are_empty (const RkTerms *terms);
/* Whether they ask for more than legs, a stop time, a hold and the reserve. */
gboolean rk_terms_go_beyond_bounds (const RkTerms *terms);

/* A job's stop time. A bare time of day means the first after @start, if the job has one. */
gboolean rk_terms_parse_until (const char *text, RkTime now, RkTime start, GTimeZone *zone,
                               RkTime *until, GError **error);

/* Fills all of @terms but the text. They borrow from @options. */
gboolean rk_terms_read_options (const RkTermOptions *options, RkTime now, GTimeZone *zone,
                                RkTerms *terms, GError **error);

/* With the default terms. With no @session, a message starts a new one in @folder. */
RkJob *rk_terms_new_job (const RkState *state, RkJobKind kind, const char *account,
                         const RkSession *session, const char *folder);
void rk_terms_apply_defaults (const RkState *state, RkJob *job);
gboolean rk_terms_apply (const RkState *state, RkJob *job, const RkTerms *terms, GError **error);
/* When the window that is open now will be over. 0 if the planner waits for that anyway, so that
 * an early reset is caught, or if none is open. */
RkTime rk_terms_find_next_window (const RkState *state, const RkJob *job);
