#pragma once

#include "core/rk-quota.h"
#include "core/rk-reason.h"

/* How the last attempt to read quota went. */
typedef enum
{
  RK_LOOK_NONE,
  RK_LOOK_READ,
  RK_LOOK_FAILED,
  RK_LOOK_UNSUPPORTED, /* This kind of login gives no readings. */
} RkLook;

extern const char *const rk_look_names[];

/* An agent, and the config folder that holds one login to it. */
typedef struct
{
  char *name;
  char *agent;
  char *folder;
  gboolean is_home; /* The agent finds this folder by itself, and must not be pointed at it. */

  /* From the user's shell, for hosts that a scheduler starts. */
  GStrv environment;
  char *program;

  char *version;
  char *subscription;
  RkQuota quota;

  RkLook look;
  RkTime look_claimed_at; /* while a look is under way */
  RkTime look_began_at;
  RkTime look_ended_at;

  /* What holds up all of the account's work. */
  RkReason problem;
  char *problem_detail;
  RkTime trouble_since; /* when looks began to fail */
} RkAccount;

RkAccount *rk_account_new (void);
void rk_account_free (RkAccount *account);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkAccount, rk_account_free)
