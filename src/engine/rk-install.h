#pragma once

#include "engine/rk-engine.h"

/* Rekindle's hooks, skills and status line tap in the agents' own folders. A @report gets
 * translated sentences, which it owns, on what was changed or left. */

typedef enum
{
  RK_HOOKS_MISSING, /* or in no state to run */
  RK_HOOKS_UNTRUSTED,
  RK_HOOKS_ACTIVE,
} RkHookState;

extern const char *const rk_hook_state_names[];

typedef enum
{
  RK_CONSENT_NONE = 0,
  RK_CONSENT_REPLACE_SKILL = 1 << 0,
  RK_CONSENT_TRUST = 1 << 1,
} RkConsent;

/* What there is of Rekindle in one account's folder. */
typedef struct
{
  char *account;
  RkHookState state;
  gboolean has_entries;
  char *finding;     /* how things stand, with no full stop */
  char *cure;        /* NULL if all is well, which includes that nothing is installed */
  gboolean can_mend; /* The cure is to install again. */
  char *plan;        /* what installing adds */
  /* What the user would be consenting to, or NULL if that consent is not needed. */
  char *skill_terms;
  char *trust_terms;
  gboolean can_tap;
  gboolean has_tap;
  char *rivals;          /* the names of other tools that would collide, or NULL */
  GPtrArray *collisions; /* how each would, and the cure */
} RkSurvey;

/* May ask the agent. */
RkSurvey *rk_install_survey (RkEngine *engine, const RkAccount *account);
void rk_survey_free (RkSurvey *survey);

/* Adds or mends the hooks and skills. What needs a consent that is not given is left undone. */
gboolean rk_install_add (RkEngine *engine, const RkAccount *account, RkConsent consent,
                         GPtrArray *report, GError **error);
gboolean rk_install_set_tap (RkEngine *engine, const RkAccount *account, gboolean is_on,
                             GPtrArray *report, GError **error);
/* Removes the hooks, skills, tap and recorded trust. */
gboolean rk_install_remove (RkEngine *engine, const RkAccount *account, GPtrArray *report,
                            GError **error);
/* The same for every account, going on past a failure. @engine is NULL if the store is damaged. */
gboolean rk_install_remove_all (RkEngine *engine, const char *home, GPtrArray *report,
                                GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkSurvey, rk_survey_free)
