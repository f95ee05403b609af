#pragma once

#include "agents/rk-agent.h"
#include "engine/rk-draft.h"

#include <adwaita.h>

/* When a job goes, and how it runs. "changed" follows each edit. */
#define RK_TYPE_TERMS_FORM (rk_terms_form_get_type ())
G_DECLARE_FINAL_TYPE (RkTermsForm, rk_terms_form, RK, TERMS_FORM, GtkBox)

/* With the terms of @job, which for a new one are the defaults. */
void rk_terms_form_fill (RkTermsForm *self, const RkState *state, const RkJob *job);
/* Lists the agent's permission modes, and chooses @named_mode or else the session's own. */
void rk_terms_form_set_modes (RkTermsForm *self, const RkAgent *agent, const char *own_mode,
                              const char *named_mode);
/* Returns FALSE if an entry is bad. An unfinished one is flagged only when @is_final. */
gboolean rk_terms_form_read (RkTermsForm *self, RkDraft *draft, gboolean is_final);
