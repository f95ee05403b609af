#pragma once

#include "engine/rk-engine.h"
#include "platform/rk-scheduler.h"

typedef enum
{
  RK_CHECK_OK,
  RK_CHECK_WARNING,
  RK_CHECK_FAILED,
} RkVerdict;

extern const char *const rk_verdict_names[];

/* A cure that takes one step. */
typedef enum
{
  RK_FIX_NONE,
  RK_FIX_ALARM,
  RK_FIX_LINGER,
  RK_FIX_WAKE,
  RK_FIX_LOGIN,    /* It needs a terminal. */
  RK_FIX_SETTINGS, /* It needs a value from the user. */
  RK_FIX_HOOKS,    /* It may need the user's consent. */
} RkFix;

typedef struct
{
  const char *name; /* untranslated; rk_check_label() is for people */
  char *account;    /* NULL for the machine as a whole */
  RkVerdict verdict;
  char *finding;
  char *cure;
  RkFix fix;
} RkCheck;

const char *rk_check_label (const RkCheck *check);

/* Checks every precondition of @accounts, asking their agents afresh. Returns RkChecks. */
GPtrArray *rk_checkup_run (RkEngine *engine, GPtrArray *accounts, GError **error);

/* For the fixes that need nothing of the user. */
gboolean rk_checkup_fix (RkEngine *engine, RkFix fix, GError **error);

/* Only those that decide whether work on @account gets started at @at. */
GPtrArray *rk_checkup_starting (RkEngine *engine, const RkScheduler *scheduler,
                                const RkState *state, const RkAccount *account, RkTime at);
