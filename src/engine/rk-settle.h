#pragma once

#include "agents/rk-agent.h"
#include "engine/rk-engine.h"

typedef struct
{
  const RkOutcome *outcome;
  gboolean met_ceiling; /* It was stopped so that no credits would be spent. */
  RkReason bound;       /* why else it was stopped, by its own terms */
  gboolean was_billed;
  double quota_used;
  /* The five-hour reset that the server reported, and the one known before. */
  RkTime reset;
  RkTime earlier_reset;
} RkAttempt;

/* These two end a job's run and decide what comes next. They save nothing. In a transaction. */

/* For a run in which a prompt may have been sent. */
void rk_settle (RkEngine *engine, RkState *state, RkJob *job, const RkAttempt *attempt);
/* For one whose prompt @setback kept from going. With RK_REASON_NONE, a prompt that was handed over
 * stays on record as sent. */
void rk_settle_unsent (RkEngine *engine, RkState *state, RkJob *job, RkReason setback,
                       const char *detail);

/* What the transcript shows of the prompt that @job sent. */
void rk_settle_trace (const RkAccount *account, const RkJob *job, RkOutcome *outcome);
