#include "core/rk-projection.h"

#include "core/rk-hold.h"

/* A step's try at starting, or its job's stop time. */
typedef struct
{
  RkTime at;
  gboolean is_stop;
  RkStep *step;
} Event;

/* One account, at the event that the walk has come to. */
typedef struct
{
  const RkState *state;
  const RkAccount *account;
  RkTurns *turns;
  GSequence *events;
  GHashTable *over;        /* of RkStep: those that have started or stopped */
  GHashTable *waiting;     /* RkJob → GPtrArray of the RkSteps that wait for its turn to end */
  GPtrArray *held;         /* of RkStep: work that goes once a window opens */
  GPtrArray *held_in_vain; /* of RkStep: those that other work has let go before their ping */

  RkTime spent_until; /* of the week */
  RkTime open_until;
  RkStep *opener; /* of that window; NULL if it is open already */
} Walk;

static int
compare_events (gconstpointer a, gconstpointer b, gpointer data)
{
  const Event *first = a;
  const Event *second = b;

  if (first->at != second->at)
    return first->at > second->at ? 1 : -1;
  if (first->is_stop != second->is_stop)
    return first->is_stop ? -1 : 1;
  /* The steps lie in queue order. */
  return (first->step > second->step) - (first->step < second->step);
}

static gboolean
is_running (const RkStep *step)
{
  return step->job != NULL && step->job->state == RK_JOB_RUNNING;
}

static gboolean
can_yield (const RkStep *step)
{
  return step->job != NULL && !is_running (step) && rk_hold_applies (step->job);
}

static void
add_event (Walk *self, Event event)
{
  g_sequence_insert_sorted (self->events, g_memdup2 (&event, sizeof event), compare_events, NULL);
}

static void
try_at (Walk *self, RkStep *step, RkTime at)
{
  if (g_hash_table_contains (self->over, step))
    return;
  step->at = at;
  add_event (self, (Event){ at, FALSE, step });
}

static void
end_turn (Walk *self, RkStep *step, RkTime at)
{
  g_autoptr (GPtrArray) next = NULL;

  g_hash_table_add (self->over, step);
  if (step->job == NULL || step->job->session == NULL)
    return;
  rk_turns_remove (self->turns, step->job);
  g_hash_table_steal_extended (self->waiting, step->job, NULL, (gpointer *) &next);
  for (guint i = 0; next != NULL && i < next->len; i++)
    try_at (self, next->pdata[i], at);
}

static gboolean
wait_for_turn (Walk *self, RkStep *step)
{
  const RkJob *ahead = step->job != NULL && !is_running (step)
                           ? rk_turns_find_ahead (self->turns, step->job, step->at)
                           : NULL;
  const RkJob *last;

  if (ahead == NULL)
    return FALSE;
  last = rk_turns_find_last_ahead (self->turns, step->job, ahead);
  if (!g_hash_table_contains (self->waiting, last))
    g_hash_table_insert (self->waiting, (gpointer) last, g_ptr_array_new ());
  g_ptr_array_add (g_hash_table_lookup (self->waiting, last), step);
  step->reason = RK_REASON_BEHIND;
  step->detail = ahead->id;
  step->follows = ahead;
  step->is_estimate = TRUE;
  step->at = 0;
  return TRUE;
}

static gboolean
wait_for_ping (Walk *self, RkStep *step)
{
  RkTime ping = can_yield (step)
                    ? rk_hold_find_ping (self->state, self->account, step->at, self->open_until)
                    : 0;

  if (ping == 0)
    return FALSE;
  step->at = ping;
  /* These two say more, and would be told again if the reason changed back. */
  if (step->reason != RK_REASON_RESERVE && step->follows == NULL)
    {
      step->reason = RK_REASON_HELD;
      step->detail = step->job->id;
      step->is_estimate = FALSE;
    }
  g_ptr_array_add (self->held, step);
  return TRUE;
}

static void
open_window (Walk *self, RkStep *step)
{
  self->open_until = rk_reset_for_ping (step->at);
  self->opener = step;
  g_ptr_array_set_size (self->held_in_vain, 0);
  for (guint i = 0; i < self->held->len; i++)
    {
      RkStep *work = self->held->pdata[i];

      if (step->kind != RK_JOB_PREHEAT && self->open_until < rk_reset_for_ping (work->at))
        g_ptr_array_add (self->held_in_vain, work);

      try_at (self, work, step->at);
      /* Work that is ahead of the ping in the queue goes first, and leaves it nothing to do. */
      if (step->kind == RK_JOB_PREHEAT && !is_running (step) && work < self->opener)
        self->opener = work;
    }
  g_ptr_array_set_size (self->held, 0);
  if (self->opener != step && !step->starts)
    step->reason = RK_REASON_WORK_OPENS;
  self->opener->opens_window = TRUE;
}

static void
note_conflict (Walk *self, RkStep *ping, gboolean is_skipped)
{
  RkStep *opener = self->opener;

  ping->conflict = (RkConflict){ .ping = ping->wanted_at,
                                 .open_until = self->open_until,
                                 .is_skipped = is_skipped,
                                 .job = opener != NULL ? opener->job : NULL,
                                 .rule = opener != NULL ? opener->rule : NULL };
  if (opener != NULL && opener->conflict.ping == 0)
    opener->conflict = ping->conflict;
  for (guint i = 0; i < self->held_in_vain->len; i++)
    ((RkStep *) self->held_in_vain->pdata[i])->conflict = ping->conflict;
  g_ptr_array_set_size (self->held_in_vain, 0);
}

/* Returns whether the ping will be sent. */
static gboolean
foresee_ping (Walk *self, RkStep *step)
{
  RkTime latest = step->wanted_at + rk_state_grace (self->state);

  if (rk_quota_lacks_five_hours (&self->account->quota))
    step->reason = RK_REASON_NO_WINDOW_AHEAD;
  else if (latest < self->spent_until)
    step->reason = RK_REASON_WEEK_AHEAD;
  else if (latest < self->open_until)
    {
      gboolean is_wanted = self->open_until == rk_reset_for_ping (step->at) && self->opener != NULL
                           && self->opener->kind != RK_JOB_PREHEAT;

      step->reason = is_wanted ? RK_REASON_WORK_OPENS : RK_REASON_WINDOW_AHEAD;
      step->window_ends_at = self->open_until;
      if (!is_wanted)
        note_conflict (self, step, TRUE);
    }
  else if (step->at <= MAX (self->open_until, self->spent_until))
    {
      if (self->opener != NULL && self->open_until / RK_MINUTE > step->wanted_at / RK_MINUTE)
        note_conflict (self, step, FALSE);
      step->reason = step->at <= self->open_until ? RK_REASON_WINDOW_ENDING : RK_REASON_WEEKLY;
      step->at = MAX (self->open_until, self->spent_until) + 1;
      step->is_estimate = TRUE;
    }
  return step->reason != RK_REASON_WORK_OPENS && !rk_step_is_doubtful (step);
}

static void
try_start (Walk *self, RkStep *step)
{
  RkTime at = step->at;

  /* A ping that was put off looks again, since other work may have opened a window meanwhile. */
  if (step->kind == RK_JOB_PREHEAT && at > self->state->now && !foresee_ping (self, step))
    return;
  if (step->at != at)
    try_at (self, step, step->at);
  if (step->at != at || wait_for_turn (self, step) || wait_for_ping (self, step))
    return;

  if (step->kind == RK_JOB_PREHEAT)
    step->window_ends_at = rk_reset_for_ping (at);
  if (at >= MAX (self->open_until, self->state->now))
    open_window (self, step);
  end_turn (self, step, at);
}

static void
stop (Walk *self, RkStep *step)
{
  g_ptr_array_remove (self->held, step);
  step->is_too_late = step->at != 0 || step->follows != NULL;
  step->at = 0;
  end_turn (self, step, step->job->until);
}

static void
add_step (Walk *self, RkStep *step)
{
  if (rk_reason_state (step->reason) >= RK_JOB_DONE)
    {
      end_turn (self, step, step->at);
      return;
    }
  if (step->at != 0)
    try_at (self, step, step->at);
  if (step->job != NULL && step->job->until > self->state->now)
    add_event (self, (Event){ step->job->until, TRUE, step });
}

static void
walk (const RkState *state, const RkAccount *account, RkTurns *turns, GArray *steps)
{
  const RkWindow *window = rk_quota_find (&account->quota, RK_LIMIT_FIVE_HOUR, NULL);
  const RkWindow *week = rk_quota_find (&account->quota, RK_LIMIT_WEEKLY, NULL);
  g_autoptr (GSequence) events = g_sequence_new (g_free);
  g_autoptr (GHashTable) over = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) waiting =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) held = g_ptr_array_new ();
  g_autoptr (GPtrArray) held_in_vain = g_ptr_array_new ();
  Walk self = { state, account, turns, events, over, waiting, held, held_in_vain };

  if (week != NULL && week->used >= rk_state_ceiling (state, account, NULL))
    self.spent_until = week->resets_at;
  if (window != NULL)
    self.open_until = window->resets_at;
  for (guint i = 0; i < steps->len; i++)
    if (g_array_index (steps, RkStep, i).account == account)
      add_step (&self, &g_array_index (steps, RkStep, i));

  while (!g_sequence_is_empty (events))
    {
      GSequenceIter *first = g_sequence_get_begin_iter (events);
      Event event = *(Event *) g_sequence_get (first);

      g_sequence_remove (first);
      if (!g_hash_table_contains (over, event.step))
        (event.is_stop ? stop : try_start) (&self, event.step);
    }
}

static int
compare_steps (gconstpointer a, gconstpointer b)
{
  RkTime first = ((const RkStep *) a)->at != 0 ? ((const RkStep *) a)->at : RK_NEVER;
  RkTime second = ((const RkStep *) b)->at != 0 ? ((const RkStep *) b)->at : RK_NEVER;

  return (first > second) - (first < second);
}

void
rk_project_steps (const RkState *state, RkTurns *turns, GArray *steps)
{
  for (guint i = 0; i < state->accounts->len; i++)
    walk (state, state->accounts->pdata[i], turns, steps);
  g_array_sort (steps, compare_steps);
}
