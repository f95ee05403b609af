#pragma once

#include <glib.h>

/* The states from RK_JOB_DONE on are final. */
typedef enum
{
  RK_JOB_WAITING,
  RK_JOB_RUNNING,
  RK_JOB_NEEDS_YOU,
  RK_JOB_DONE,
  RK_JOB_BLOCKED,
  RK_JOB_FAILED,
  RK_JOB_SKIPPED,
  RK_JOB_CANCELLED,
} RkJobState;

extern const char *const rk_job_state_names[];

/* Why a job is in its state, or what a log entry records. Reasons are stored as codes and put
 * into words when shown, so that they follow the reader's language. */
typedef enum
{
  RK_REASON_NONE,

  RK_REASON_READY,
  RK_REASON_SCHEDULED,
  RK_REASON_BEHIND,
  RK_REASON_FIVE_HOUR,
  RK_REASON_WEEKLY,
  RK_REASON_MODEL,
  RK_REASON_LIMIT,
  RK_REASON_CREDITS,
  RK_REASON_HELD,
  RK_REASON_RESERVE,
  RK_REASON_LATE_RESET,
  RK_REASON_OFFLINE,
  RK_REASON_RETRY,
  RK_REASON_INTERRUPTED,
  RK_REASON_LEG_TIME,
  RK_REASON_WATCHING,
  RK_REASON_AUTO_CONTINUE,
  RK_REASON_CLIENT_BUSY,
  RK_REASON_NO_INBOX,
  RK_REASON_PING,
  RK_REASON_WORK_OPENS,
  RK_REASON_WINDOW_ENDING,
  RK_REASON_WINDOW_AHEAD,
  RK_REASON_WEEK_AHEAD,
  RK_REASON_NO_WINDOW_AHEAD,

  RK_REASON_NO_CLI,
  RK_REASON_LOGGED_OUT,
  RK_REASON_KEY_BILLING,
  RK_REASON_NO_FOLDER,
  RK_REASON_NO_SESSION,
  RK_REASON_ARCHIVED,
  RK_REASON_SPEND_CAP,
  RK_REASON_UNREADABLE,
  RK_REASON_PAID_ONLY,
  RK_REASON_CONSENT,
  RK_REASON_CLIENT_OPEN,
  RK_REASON_CLIENT_ASKS,
  RK_REASON_UNCONFIRMED,
  RK_REASON_MOVED_ON,

  RK_REASON_STARTING,
  RK_REASON_SENT,
  RK_REASON_HANDED_OVER,
  RK_REASON_WORKING,
  RK_REASON_RUN_ASKS,

  RK_REASON_FINISHED,
  RK_REASON_PREHEATED,
  RK_REASON_WATCH_ENDED,
  RK_REASON_DENIED,
  RK_REASON_ERROR,
  RK_REASON_LEGS_SPENT,
  RK_REASON_RETRIES_SPENT,
  RK_REASON_MODEL_STOP,
  RK_REASON_TIME_UP,
  RK_REASON_WENT_ON,
  RK_REASON_WINDOW_OPEN,
  RK_REASON_WEEK_SPENT,
  RK_REASON_NO_WINDOW,
  RK_REASON_MISSED,
  RK_REASON_CANCELLED,
  RK_REASON_TAKEN_OVER,

  RK_REASON_QUEUED,
  RK_REASON_RELAYED,
  RK_REASON_PAUSED,
  RK_REASON_EDITED,
  RK_REASON_FALLBACK,
  RK_REASON_CLIENT_CLOSED,
  RK_REASON_BILLED,
  RK_REASON_UNSTOPPED,
  RK_REASON_CROWDED,
  RK_REASON_ALARM_FAILED,
  RK_REASON_NOTIFY_FAILED,
  RK_REASON_PUSH_FAILED,
  RK_REASON_WINDOW_FILLS,
  RK_REASON_WEEK_FILLS,

  RK_N_REASONS,
} RkReason;

/* How much a reason matters to someone who is not looking. */
typedef enum
{
  RK_TELL_NOBODY,
  RK_TELL_LOG,
  RK_TELL_USER,
} RkTell;

const char *rk_reason_code (RkReason reason);
RkReason rk_reason_from_code (const char *code);
RkJobState rk_reason_state (RkReason reason);
RkTell rk_reason_tell (RkReason reason);

char *rk_reason_describe (RkReason reason, const char *detail);
/* A sentence on what the user can do, or NULL. */
char *rk_reason_cure (RkReason reason, const char *detail);

const char *rk_job_state_label (RkJobState state);
/* Whether it tells of spending that the user has not asked for. */
gboolean rk_reason_is_costly (RkReason reason);
