#pragma once

#include "engine/rk-draft.h"
#include "gui/rk-dialog.h"

/* The line under a draft, which says what will happen and when. It also queues the draft. */
#define RK_TYPE_DRAFT_BAR (rk_draft_bar_get_type ())
G_DECLARE_FINAL_TYPE (RkDraftBar, rk_draft_bar, RK, DRAFT_BAR, AdwBin)

/* Both take over @draft. With none, the bar is empty. */
void rk_draft_bar_foresee (RkDraftBar *self, RkDraft *draft);
/* Closes its dialog if that succeeds, and else says why not. */
void rk_draft_bar_submit (RkDraftBar *self, RkDraft *draft);
