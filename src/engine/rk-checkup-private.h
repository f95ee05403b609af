#pragma once

#include "engine/rk-checkup.h"

typedef struct
{
  RkEngine *engine;
  const RkState *state;
  const RkScheduler *scheduler;
  RkSchedulerHealth health;
  gboolean is_served;
  gboolean has_window;
  gboolean was_uninstalled;
  GPtrArray *accounts; /* those asked about */
  GPtrArray *checks;
} RkCheckup;

/* These add a check. @account is NULL for the machine as a whole. */
void rk_checkup_add (RkCheckup *self, const RkAccount *account, const char *name, RkVerdict verdict,
                     const char *finding, const char *cure);
/* Takes over @finding and @cure. */
void rk_checkup_take (RkCheckup *self, const RkAccount *account, const char *name,
                      RkVerdict verdict, char *finding, char *cure);
void rk_checkup_add_reason (RkCheckup *self, const RkAccount *account, const char *name,
                            RkVerdict verdict, RkReason reason, const char *detail);
/* For the check that was added last. */
void rk_checkup_offer (RkCheckup *self, RkFix fix);

/* rk-checkup-account.c: all checks of one account, and two of them alone. */

void rk_checkup_account (RkCheckup *self, RkAccount *account);
void rk_checkup_quota (RkCheckup *self, const RkAccount *account);
void rk_checkup_unattended (RkCheckup *self, const RkAccount *account);

/* rk-checkup-machine.c: the same for the machine. */

void rk_checkup_machine (RkCheckup *self);
/* Returns whether the scheduler will start the work. */
gboolean rk_checkup_scheduler (RkCheckup *self);
/* Whether work goes on after a logout, and through sleep. */
void rk_checkup_absence (RkCheckup *self, gboolean has_scheduler);
