#include "core/rk-reason.h"

#include "core/rk-interface.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *code;
  RkJobState state;
  RkTell tell;
  const char *text; /* In this and the cure, %s stands for the detail. */
  const char *cure;
  const char *window_cure; /* if the cure names a command of ours */
} Reason;

const char *const rk_job_state_names[] = { "waiting", "running", "needs_you", "done", "blocked",
                                           "failed",  "skipped", "cancelled", NULL };

/* clang-format off */
static const Reason reasons[RK_N_REASONS] = {
  [RK_REASON_NONE] = { "none", RK_JOB_WAITING, RK_TELL_NOBODY, N_("Not planned yet") },

  [RK_REASON_READY] = { "ready", RK_JOB_WAITING, RK_TELL_NOBODY, N_("Nothing to wait for") },
  [RK_REASON_SCHEDULED] = { "scheduled", RK_JOB_WAITING, RK_TELL_NOBODY,
    N_("Waiting for its time") },
  [RK_REASON_BEHIND] = { "behind", RK_JOB_WAITING, RK_TELL_NOBODY,
    /* Translators: the placeholder is a job's id. */
    N_("Waiting for job %s"),
    N_("Until that begins, “rekindle move” can put this one first."),
    N_("Until that begins, you can move this one ahead of it.") },
  [RK_REASON_FIVE_HOUR] = { "five_hour", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Waiting for the five-hour window to reset") },
  [RK_REASON_WEEKLY] = { "weekly", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Waiting for the weekly limit to reset") },
  [RK_REASON_MODEL] = { "model", RK_JOB_WAITING, RK_TELL_LOG,
    /* Translators: the placeholder is a model's name. */
    N_("Waiting for the weekly %s limit to reset"),
    N_("To go on sooner with another model, edit the job with --fallback-model."),
    N_("To go on sooner, edit the job and name a fallback model.") },
  [RK_REASON_LIMIT] = { "limit", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Waiting for the limit to reset") },
  [RK_REASON_CREDITS] = { "credits", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Waiting for the reset, so that no paid credits are spent"),
    N_("To spend credits instead, edit the job with --allow-paid."),
    N_("To spend credits instead, edit the job and allow that.") },
  [RK_REASON_HELD] = { "held", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Held for a preheat, so that the planned reset stays"),
    /* Translators: the placeholder is a job's id. */
    N_("To let it go sooner, use “rekindle edit %s --no-hold”."),
    N_("To let it go sooner, choose Do Not Hold in the queue.") },
  [RK_REASON_RESERVE] = { "reserve", RK_JOB_WAITING, RK_TELL_USER,
    N_("Waiting for a new week: the rest of this one is kept for you"),
    /* Translators: the placeholder is a job's id. */
    N_("To let it go anyway, use “rekindle edit %s --use-reserve”."),
    N_("To let it go anyway, choose Use Reserve in the queue.") },
  [RK_REASON_LATE_RESET] = { "late_reset", RK_JOB_WAITING, RK_TELL_LOG,
    N_("The reset is due, but quota does not show it yet") },
  [RK_REASON_OFFLINE] = { "offline", RK_JOB_WAITING, RK_TELL_LOG, N_("Waiting for the network") },
  [RK_REASON_RETRY] = { "retry", RK_JOB_WAITING, RK_TELL_LOG,
    /* Translators: the placeholder is an error message. */
    N_("Will try again after an error: %s") },
  [RK_REASON_INTERRUPTED] = { "interrupted", RK_JOB_WAITING, RK_TELL_LOG,
    N_("The run was cut off, and will continue") },
  [RK_REASON_LEG_TIME] = { "leg_time", RK_JOB_WAITING, RK_TELL_LOG,
    N_("The leg reached its time limit") },
  [RK_REASON_WATCHING] = { "watching", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Watching, in case the limit stops the session") },
  [RK_REASON_AUTO_CONTINUE] = { "auto_continue", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Giving the terminal’s own auto-continue three minutes past the reset") },
  [RK_REASON_CLIENT_BUSY] = { "client_busy", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Waiting for the open session to finish its turn") },
  [RK_REASON_NO_INBOX] = { "no_inbox", RK_JOB_WAITING, RK_TELL_LOG,
    N_("The open terminal could not be reached: %s") },
  [RK_REASON_PING] = { "ping", RK_JOB_WAITING, RK_TELL_NOBODY, N_("Opens a five-hour window") },
  [RK_REASON_WORK_OPENS] = { "work_opens", RK_JOB_WAITING, RK_TELL_NOBODY,
    N_("Needs no ping: waiting work opens this window") },
  [RK_REASON_WINDOW_ENDING] = { "window_ending", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Waiting for the open window to end") },
  [RK_REASON_WINDOW_AHEAD] = { "window_ahead", RK_JOB_WAITING, RK_TELL_NOBODY,
    N_("Likely to be skipped: a window will be open") },
  [RK_REASON_WEEK_AHEAD] = { "week_ahead", RK_JOB_WAITING, RK_TELL_NOBODY,
    N_("Likely to be skipped: the weekly limit is spent") },
  [RK_REASON_NO_WINDOW_AHEAD] = { "no_window_ahead", RK_JOB_WAITING, RK_TELL_NOBODY,
    N_("Likely to be skipped: this plan has no five-hour window") },

  [RK_REASON_NO_CLI] = { "no_cli", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    /* Translators: in these two, the placeholder is a program's name. */
    N_("The %s program cannot be found"),
    N_("Will not run unless you install it, or give its place with “rekindle config %s.path”."),
    N_("Will not run unless you install it, or give its place in Preferences.") },
  [RK_REASON_LOGGED_OUT] = { "logged_out", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The login is missing or has expired"),
    /* Translators: the placeholder is a command. */
    N_("Will not run unless you log in with “%s”.") },
  [RK_REASON_KEY_BILLING] = { "key_billing", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    /* Translators: in these two, the placeholder is the name of a setting. */
    N_("The agent’s settings would bill an API key (%s)"),
    N_("Will not run unless you remove %s from the agent’s settings.") },
  [RK_REASON_NO_FOLDER] = { "no_folder", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The folder %s is missing"),
    N_("Will not run unless that folder is back.") },
  [RK_REASON_NO_SESSION] = { "no_session", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The session’s transcript is missing"),
    N_("Will not run unless the transcript is back.") },
  [RK_REASON_ARCHIVED] = { "archived", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The session is archived"),
    N_("Will not run unless you unarchive it.") },
  [RK_REASON_SPEND_CAP] = { "spend_cap", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("A spend cap stopped it: %s"),
    N_("Will not run unless the cap is raised or renewed.") },
  [RK_REASON_UNREADABLE] = { "unreadable", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("Paid credits are on, and quota cannot be read"),
    N_("Will not run unless quota can be read again, or you retry the job and so risk one billed "
       "request.") },
  [RK_REASON_PAID_ONLY] = { "paid_only", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("It was billed to credits although no window is full"),
    N_("Will not run unless you retry it, or edit it with --allow-paid."),
    N_("Will not run unless you retry it, or edit it and allow paid credits.") },
  [RK_REASON_CONSENT] = { "consent", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The session is open in a terminal that cannot be handed the prompt"),
    N_("Will not run unless you close it, or let Rekindle close it with "
       "“rekindle config close-idle-client yes”."),
    N_("Will not run unless you close it, or let Rekindle close it.") },
  [RK_REASON_CLIENT_OPEN] = { "client_open", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The session is open in a client that cannot be handed the prompt"),
    N_("Will not run unless you close that client.") },
  [RK_REASON_CLIENT_ASKS] = { "client_asks", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The open session is waiting for your answer"),
    N_("Will not run unless you answer it, or close it.") },
  [RK_REASON_UNCONFIRMED] = { "unconfirmed", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The open session was handed the prompt, but has not taken it up"),
    N_("Will not be sent again unless you retry it. Look at that terminal first.") },
  [RK_REASON_MOVED_ON] = { "moved_on", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The session stopped over a day ago, and its repository has moved on since"),
    N_("Will not run unless you retry it.") },

  [RK_REASON_STARTING] = { "starting", RK_JOB_RUNNING, RK_TELL_NOBODY, N_("Starting") },
  [RK_REASON_SENT] = { "sent", RK_JOB_RUNNING, RK_TELL_LOG, N_("Sent the prompt") },
  [RK_REASON_HANDED_OVER] = { "handed_over", RK_JOB_RUNNING, RK_TELL_LOG,
    N_("Handed the prompt to the open terminal") },
  [RK_REASON_WORKING] = { "working", RK_JOB_RUNNING, RK_TELL_USER,
    N_("The session is working again") },
  [RK_REASON_RUN_ASKS] = { "run_asks", RK_JOB_RUNNING, RK_TELL_USER,
    N_("The session is waiting for your answer in its terminal") },

  [RK_REASON_FINISHED] = { "finished", RK_JOB_DONE, RK_TELL_USER, N_("Finished") },
  [RK_REASON_PREHEATED] = { "preheated", RK_JOB_DONE, RK_TELL_LOG,
    N_("Opened a five-hour window") },
  [RK_REASON_WATCH_ENDED] = { "watch_ended", RK_JOB_DONE, RK_TELL_LOG,
    N_("The task ended and needed no resume") },
  [RK_REASON_DENIED] = { "denied", RK_JOB_BLOCKED, RK_TELL_USER,
    /* Translators: the placeholder is a list of tools. */
    N_("Ended, but was denied these tools: %s"),
    N_("Take it over, or edit it with a wider --permission-mode and retry it."),
    N_("Take it over, or edit it and choose a wider permission mode.") },
  [RK_REASON_ERROR] = { "error", RK_JOB_FAILED, RK_TELL_USER, N_("Failed: %s"),
    N_("The text is kept. Retry the job once the cause is mended.") },
  [RK_REASON_LEGS_SPENT] = { "legs_spent", RK_JOB_FAILED, RK_TELL_USER,
    N_("Stopped with the task unfinished: all of its legs are used"),
    N_("Retry the job to give it as many legs again.") },
  [RK_REASON_RETRIES_SPENT] = { "retries_spent", RK_JOB_FAILED, RK_TELL_USER,
    N_("Gave up after too many tries: %s"),
    N_("The text is kept. Retry the job once the cause is mended.") },
  [RK_REASON_MODEL_STOP] = { "model_stop", RK_JOB_SKIPPED, RK_TELL_USER,
    N_("Stopped at the weekly %s limit, as asked") },
  [RK_REASON_TIME_UP] = { "time_up", RK_JOB_SKIPPED, RK_TELL_USER,
    N_("Its stop time came with the task unfinished"),
    N_("Retry the job to let it go on.") },
  [RK_REASON_WENT_ON] = { "went_on", RK_JOB_SKIPPED, RK_TELL_USER,
    N_("Stood down: the session went on without Rekindle") },
  [RK_REASON_WINDOW_OPEN] = { "window_open", RK_JOB_SKIPPED, RK_TELL_LOG,
    N_("Skipped: a window was already open") },
  [RK_REASON_WEEK_SPENT] = { "week_spent", RK_JOB_SKIPPED, RK_TELL_LOG,
    N_("Skipped: the weekly limit is spent") },
  [RK_REASON_NO_WINDOW] = { "no_window", RK_JOB_SKIPPED, RK_TELL_LOG,
    N_("Skipped: this plan has no five-hour window") },
  [RK_REASON_MISSED] = { "missed", RK_JOB_SKIPPED, RK_TELL_USER,
    N_("Missed: the ping could not be sent in time") },
  [RK_REASON_CANCELLED] = { "cancelled", RK_JOB_CANCELLED, RK_TELL_LOG, N_("Cancelled") },
  [RK_REASON_TAKEN_OVER] = { "taken_over", RK_JOB_CANCELLED, RK_TELL_LOG, N_("You took it over") },

  /* These are only ever logged. */
  [RK_REASON_QUEUED] = { "queued", RK_JOB_WAITING, RK_TELL_LOG, N_("Queued") },
  [RK_REASON_RELAYED] = { "relayed", RK_JOB_WAITING, RK_TELL_LOG,
    N_("Queued by itself, when the limit stopped the session") },
  [RK_REASON_PAUSED] = { "paused", RK_JOB_WAITING, RK_TELL_USER,
    N_("The session has paused short of the limit, and goes on after the reset") },
  [RK_REASON_EDITED] = { "edited", RK_JOB_WAITING, RK_TELL_LOG, N_("Edited") },
  [RK_REASON_FALLBACK] = { "fallback", RK_JOB_RUNNING, RK_TELL_LOG,
    N_("Switched to the fallback model, %s") },
  [RK_REASON_CLIENT_CLOSED] = { "client_closed", RK_JOB_RUNNING, RK_TELL_LOG,
    N_("Closed the idle terminal client") },
  [RK_REASON_BILLED] = { "billed", RK_JOB_RUNNING, RK_TELL_USER,
    N_("A request that was already under way was billed to paid credits") },
  [RK_REASON_UNSTOPPED] = { "unstopped", RK_JOB_RUNNING, RK_TELL_USER,
    N_("The run could not be stopped, and goes on in the open terminal"),
    N_("Press Esc there to stop it.") },
  [RK_REASON_CROWDED] = { "crowded", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    /* Translators: the placeholder is a folder. */
    N_("A stopped session is not resumed, since too many automatic resumes wait in %s") },
  [RK_REASON_ALARM_FAILED] = { "alarm_failed", RK_JOB_NEEDS_YOU, RK_TELL_USER,
    N_("The alarm could not be set: %s"),
    N_("Will not run unless that is mended, or “rekindle serve” is running."),
    N_("Until that is mended, work runs only while this window is open.") },
  [RK_REASON_NOTIFY_FAILED] = { "notify_failed", RK_JOB_WAITING, RK_TELL_LOG,
    N_("A notification could not be shown: %s") },
  [RK_REASON_PUSH_FAILED] = { "push_failed", RK_JOB_WAITING, RK_TELL_USER,
    N_("A push message could not be sent: %s") },
  [RK_REASON_WINDOW_FILLS] = { "window_fills", RK_JOB_WAITING, RK_TELL_USER,
    /* Translators: in these two, the placeholder is an account. */
    N_("At this pace, the five-hour window of %s is full before its reset") },
  [RK_REASON_WEEK_FILLS] = { "week_fills", RK_JOB_WAITING, RK_TELL_USER,
    N_("At this pace, the week of %s is full before its reset") },
};
/* clang-format on */

static char *
fill_in (const char *template, const char *detail)
{
  GString *text = g_string_new (_ (template));

  g_string_replace (text, "%s", detail != NULL ? detail : "?", 1);
  return g_string_free (text, FALSE);
}

const char *
rk_reason_code (RkReason reason)
{
  return reasons[reason].code;
}

RkReason
rk_reason_from_code (const char *code)
{
  for (RkReason reason = 0; reason < RK_N_REASONS; reason++)
    if (g_strcmp0 (reasons[reason].code, code) == 0)
      return reason;
  return RK_REASON_NONE;
}

RkJobState
rk_reason_state (RkReason reason)
{
  return reasons[reason].state;
}

RkTell
rk_reason_tell (RkReason reason)
{
  return reasons[reason].tell;
}

char *
rk_reason_describe (RkReason reason, const char *detail)
{
  return fill_in (reasons[reason].text, detail);
}

char *
rk_reason_cure (RkReason reason, const char *detail)
{
  const Reason *known = &reasons[reason];
  const char *cure = known->window_cure != NULL
                         ? rk_interface_pick (known->cure, known->window_cure)
                         : known->cure;

  return cure != NULL ? fill_in (cure, detail) : NULL;
}

const char *
rk_job_state_label (RkJobState state)
{
  static const char *const labels[] = { N_ ("waiting"), N_ ("running"),  N_ ("needs you"),
                                        N_ ("done"),    N_ ("blocked"),  N_ ("failed"),
                                        N_ ("skipped"), N_ ("cancelled") };

  return _ (labels[state]);
}

gboolean
rk_reason_is_costly (RkReason reason)
{
  return reason == RK_REASON_BILLED || reason == RK_REASON_UNSTOPPED;
}
