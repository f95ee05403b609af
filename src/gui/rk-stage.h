#pragma once

#include "agents/rk-agent.h"
#include "gui/rk-model.h"

/* A rehearsal that the window can show. "changed" follows each step of it. */
#define RK_TYPE_STAGE (rk_stage_get_type ())
G_DECLARE_FINAL_TYPE (RkStage, rk_stage, RK, STAGE, GObject)

RkStage *rk_stage_begin (const RkAgent *agent);
/* Takes over the caller's reference, and clears up in the background. */
void rk_stage_end (RkStage *self);

/* The scratch store, or NULL until it is ready. */
RkModel *rk_stage_get_model (RkStage *self);
const char *rk_stage_get_narration (RkStage *self);
