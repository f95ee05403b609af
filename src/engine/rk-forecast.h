#pragma once

#include "engine/rk-engine.h"
#include "platform/rk-scheduler.h"

/* The answer to "will it run?", in whole sentences. */
typedef struct
{
  gboolean will_run;
  GStrv lines; /* the verdict first */
} RkForecast;

/* For a step of @view's plan. */
RkForecast *rk_forecast_new (RkEngine *engine, const RkView *view, const RkStep *step);
/* The same, as if @scheduler had been chosen. */
RkForecast *rk_forecast_new_with (RkEngine *engine, const RkScheduler *scheduler,
                                  const RkState *state, const RkStep *step);
void rk_forecast_free (RkForecast *forecast);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RkForecast, rk_forecast_free)
