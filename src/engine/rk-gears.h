#pragma once

#include "engine/rk-audit.h"
#include "engine/rk-engine.h"

/* Where a gear is set or asked about. The session or the folder may be NULL. */
typedef struct
{
  const char *account;
  const char *session;
  const char *folder;
} RkPlace;

/* How automatic resume stands in one place. */
typedef struct
{
  gboolean is_on;
  RkScope deciding; /* RK_N_SCOPES if none is set */
  RkGearValue values[RK_N_SCOPES];
  char *project;
  RkAuditCounts counts;
  RkTime network_checked_at; /* 0 if never */
  gboolean network_answered;
} RkGearCard;

/* Sets the gear of the account's agent. Switching one on first checks the network, which may take
 * half a minute, and then takes up the sessions that have stopped already. Switching it off
 * drops the relays that wait. */
gboolean rk_gears_set (RkEngine *engine, const RkPlace *place, RkScope scope, RkGearValue value,
                       GError **error);
/* Also for a session or a folder that is gone. */
gboolean rk_gears_remove (RkEngine *engine, const RkGear *gear, GError **error);

/* Whether nothing would be there to run a relay. */
gboolean rk_gears_lack_host (RkEngine *engine);
RkGearCard rk_gears_read_card (RkEngine *engine, const RkState *state, const RkPlace *place);
/* Whether it is on, and by which gear. */
char *rk_gear_card_summarize (const RkGearCard *card);
/* All of it, and the account's quota, a line each. */
char *rk_gear_card_describe (const RkGearCard *card, const RkState *state, const RkPlace *place);
void rk_gear_card_clear (RkGearCard *card);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RkGearCard, rk_gear_card_clear)
