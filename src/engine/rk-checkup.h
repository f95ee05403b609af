#pragma once

#include "engine/rk-engine.h"

typedef enum
{
  RK_CHECK_OK,
  RK_CHECK_WARNING,
  RK_CHECK_FAILED,
} RkVerdict;

extern const char *const rk_verdict_names[];

typedef struct
{
  const char *name; /* untranslated; rk_check_label() is for people */
  char *account;    /* NULL for the machine as a whole */
  RkVerdict verdict;
  char *finding;
  char *cure;
} RkCheck;

const char *rk_check_label (const RkCheck *check);

/* Checks every precondition of @accounts, asking their agents afresh. Returns RkChecks. */
GPtrArray *rk_checkup_run (RkEngine *engine, GPtrArray *accounts, GError **error);

/* Only those that decide whether work on @account gets started at @at. */
GPtrArray *rk_checkup_starting (RkEngine *engine, const RkState *state, const RkAccount *account,
                                RkTime at);
