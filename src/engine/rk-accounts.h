#pragma once

#include "engine/rk-engine.h"

/* Which accounts the user means. Either may be NULL. */
typedef struct
{
  const char *agent;
  const char *account;
} RkChoice;

/* The state, after adding any new account that this process's environment points at. */
RkState *rk_accounts_load (RkEngine *engine, GError **error);
gboolean rk_accounts_add (RkEngine *engine, const char *name, const char *agent, const char *folder,
                          GError **error);
/* Removes its hooks too. Refuses while the account has jobs or rules. */
gboolean rk_accounts_remove (RkEngine *engine, const char *name, GError **error);

/* All that fit @choice. The array does not own them. */
GPtrArray *rk_accounts_filter (const RkState *state, const RkChoice *choice, GError **error);
/* The one that fits @choice or, of several, the one that the agent would use here. */
RkAccount *rk_accounts_choose (const RkState *state, const RkChoice *choice, GError **error);
/* Accounts may share a linked settings file, so the one that holds @transcript goes before @choice.
 */
RkAccount *rk_accounts_choose_for_chat (const RkState *state, const RkChoice *choice,
                                        const char *transcript, GError **error);
gboolean rk_accounts_is_default (const RkAccount *account);
/* Whether it has jobs or rules. */
gboolean rk_accounts_has_work (const RkState *state, const char *name);
